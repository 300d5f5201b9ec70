#pragma once

#include <sys/types.h>

#include <stop_token>

/// What SIGINT, SIGTERM and SIGHUP do to the command line.
namespace fftscope::cli {

/// Makes each of them remove the files that are half written before it ends the process. Call this before any
/// other thread starts.
void clean_up_on_signals();

/// Sends them to this process instead, while the user's program runs. Pass zero when it has ended.
void pass_signals_to(pid_t process);

/// From now on, the first of them only requests a stop through the token. That lets the command end its
/// programs and remove its folders.
std::stop_token stop_on_signals();
/// Ends the process by the signal that requested the stop, if one did.
void die_if_stopped_by_signal();

}  // namespace fftscope::cli
