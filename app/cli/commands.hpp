#pragma once

#include "app/arguments.hpp"
#include "core/report/outcome.hpp"
#include "core/run/engine_pool.hpp"

namespace fftscope::cli {

using Json = OrderedJson;

Outcome run(const Arguments& arguments);
Outcome compare(const Arguments& arguments);
Outcome replay(const Arguments& arguments);
Outcome record(const Arguments& arguments);
Outcome spread(const Arguments& arguments);
Outcome lockstep(const Arguments& arguments);
Outcome sweep(const Arguments& arguments);
Outcome bench(const Arguments& arguments);
Outcome info(const Arguments& arguments);
Outcome convert(const Arguments& arguments);
Outcome devices(const Arguments& arguments);
Outcome serve(const Arguments& arguments);

/// Starts the links to the machines that the command needs, and returns at once.
void connect_machines(const Arguments& arguments);

/// Never destroyed: the process ends sooner than its engines could be torn down.
EnginePool& shared_pool();
/// The comparison's text and JSON, once its CSV and its report are saved. `captures` are as command_line
/// takes them.
Outcome presented(const Comparison& comparison, const Arguments& arguments,
                  const std::vector<std::string>& captures = {});

/// Calls `write` unless `path` is empty. A failure is added to the outcome's error, so that the verdict is
/// still printed and the other files are still saved.
void save_into(Outcome& outcome, const std::string& path, const std::function<void()>& write);

/// Inputs are mapped, so a result may be printed or saved only if none of them has changed. Throws
/// InputError.
void refuse_changed_files();

/// Replaces the progress line on standard error, if that is a terminal.
void show_progress(const std::string& text);

}  // namespace fftscope::cli
