#include "core/capture/capture_writer.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "core/array/json_text.hpp"
#include "core/capture/private_names.hpp"
#include "core/capture/stored_file.hpp"
#include "core/engine/engine_name.hpp"

namespace fftscope {
namespace {

std::string dumped(const nlohmann::json& json) { return json_text(json); }

/// The size of all the stages that one engine gives, in the working precision.
Index bytes_of_stages(const Problem& problem) {
  const SpectrumGrid grid = problem.grid();
  const Index spectrum = element_count(grid.bins) * grid.type.bytes();
  const Index output =
      problem.batch * element_count(problem.output_sizes) * grid.type.bytes() / (problem.is_real() ? 2 : 1);
  if (problem.experiment.iterations > 1) return output;
  Index bytes = 0;
  for (const Stage stage : problem.stages()) {
    if (stage == Stage::input) {
      bytes += std::ssize(problem.input.bytes());
    } else if (problem.domain_of(stage) == Domain::space) {
      bytes += output;
    } else {
      bytes += spectrum * (stage == Stage::kernel_spectrum ? 1 : grid.batch);
    }
  }
  return bytes;
}

}  // namespace

CaptureWriter::CaptureWriter(const std::string& path) : writer_(path) {}

void CaptureWriter::reserve(const Problem& problem, const std::vector<std::string>& engines) {
  Index bytes = std::ssize(problem.operands.input.bytes()) + std::ssize(problem.operands.kernel.bytes());
  for (const std::string& engine : engines) {
    const bool is_wider = engine == reference_engine && problem.precision() == Precision::f32;
    bytes += bytes_of_stages(problem) * (is_wider ? 2 : 1);
  }
  try {
    writer_.reserve(bytes);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} It needs about {}.", error.what(), format_bytes(bytes)));
  }
}

void CaptureWriter::keeping_failure(const std::function<void()>& write) {
  try {
    if (!failure_) write();
  } catch (const InputError&) {
    failure_ = std::current_exception();
  }
}

void CaptureWriter::add_stage(std::size_t run, Stage stage, const StageValues& values) {
  keeping_failure([&] { write_stage(run_path(run), stage, values); });
}

void CaptureWriter::add_part(std::size_t run, std::size_t part, const StageMap& stages) {
  parts_[run] = part + 1;
  for (const auto& entry : stages)
    keeping_failure([&] { write_stage(part_path(run_path(run), part), entry.first, entry.second); });
}

void CaptureWriter::finish(const Capture& capture) {
  const Capture shared = without_private_names(capture);
  for (std::size_t run = 0; run < shared.runs.size(); ++run) {
    for (std::size_t part = 0; part < shared.runs[run].earlier_parts.size(); ++part)
      add_part(run, part, shared.runs[run].earlier_parts[part]);
  }
  if (failure_) std::rethrow_exception(failure_);
  const std::vector<ExperimentStep>& steps = shared.experiment.steps;
  mark_as_capture(writer_, steps.empty() ? capture_format : capture_format_with_steps);
  writer_.add_text("/", "experiment", experiment_to_json(shared.experiment));
  if (!shared.operands.input.empty()) writer_.add_array("inputs/input", shared.operands.input);
  if (!shared.operands.kernel.empty()) writer_.add_array("inputs/kernel", shared.operands.kernel);
  for (std::size_t step = 0; step < steps.size(); ++step) {
    const auto operand = shared.operands.of_steps.find(steps[step].operand);
    const bool takes_array = steps[step].has_kernel() || steps[step].has_trajectory();
    if (takes_array && operand != shared.operands.of_steps.end())
      writer_.add_array(step_operand_path(step), operand->second);
  }
  if (!shared.reference.empty()) writer_.add_array("inputs/reference", shared.reference);
  if (!shared.accepted.empty())
    writer_.add_text("/", "accepted", fmt::format("{}", fmt::join(shared.accepted, ",")));
  for (std::size_t run = 0; run < shared.runs.size(); ++run) write_run(run, shared.runs[run]);
  writer_.commit();
}

void CaptureWriter::write_stage(const std::string& run, Stage stage, const StageValues& values) {
  const std::string path = run + "/" + name_of(stage);
  writer_.add_array(path, values.values);
  if (!values.permuted.empty()) writer_.add_array(permuted_path(run, stage), values.permuted);
  auto repeat_failures = nlohmann::json::array();
  for (const RepeatFailure& failure : values.repeat_failures) {
    if (!failure.values.empty())
      writer_.add_array(repeat_failure_path(run, stage, repeat_failures.size()), failure.values);
    repeat_failures.push_back(
        {{"kind", name_of(failure.kind)}, {"execution", failure.execution}, {"count", failure.count}});
  }
  writer_.add_text(path, "repeats", dumped({{"executions", values.executions}, {"lapses", repeat_failures}}));
}

void CaptureWriter::write_run(std::size_t place, const Run& run) {
  const std::string group = run_path(place);
  writer_.add_group(group);
  writer_.add_text(group, "engine", run.engine);
  writer_.add_text(group, "label", run.label);
  writer_.add_text(group, "origin", run.origin == Run::Origin::file ? "file" : "engine");
  writer_.add_text(group, "precision", run.precision ? name_of(*run.precision) : "");
  writer_.add_text(group, "error", run.error);
  writer_.add_text(group, "provenance", dumped(run.provenance));
  if (parts_.contains(place)) writer_.add_text(group, "parts", std::to_string(parts_.at(place)));
  const Timings& time = run.timings;
  writer_.add_text(group, "timings",
                   dumped({{"plan", time.plan},
                           {"upload", time.upload},
                           {"execute", time.execute},
                           {"download", time.download}}));
  for (const auto& [stage, values] : run.stages) write_stage(group, stage, values);
}

}  // namespace fftscope
