#pragma once

#include "core/engine/remote/machine.hpp"

/// What the output and the exit status of ssh, a shell or a scheduler say about a link, and what to tell the
/// user.
namespace fftscope::remote {

bool asks_for_password(const std::string& line);
/// Whether a job waits in a queue once this line has been printed. Only a scheduler's own words put it there:
/// those of Slurm, PBS, LSF, Grid Engine and HTCondor.
bool is_queued_after(const std::string& line, bool was_queued);

/// What to do about a machine that asks for a password.
std::string key_advice(const Machine& machine);
/// Why a command ended with this exit code before its server had greeted.
std::string failure_to_start(const Machine& machine, const std::string& printed, int status);
/// Why a link ended after the greeting.
std::string failure_of_link(const Machine& machine, const std::string& printed);
/// Why the process of an OpenCL engine ended. `status` is as waitpid gives it.
std::string failure_of_own_process(const Machine& machine, int status);

}  // namespace fftscope::remote
