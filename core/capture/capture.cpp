#include "core/capture/capture.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/capture/capture_writer.hpp"
#include "core/capture/stored_file.hpp"
#include "core/run/steps/chain.hpp"

namespace fftscope {
namespace {

class CaptureReader {
 public:
  explicit CaptureReader(const InputFile& file)
      : file_(file), stored_(StoredFile::read(file, StoredFile::Extent::everything)) {}

  [[nodiscard]] Capture capture() const {
    if (!stored_.text("/", capture_attribute))
      file_.refuse("is not a capture: make one with fftscope-cli run --capture");
    if (stored_.text("/", recording_attribute))
      file_.refuse("is a recording: open it alone, or beside one other recording");
    if (stored_.text("/", lockstep_attribute))
      file_.refuse("holds what a lockstep found: open it alone, with compare or in the window");
    if (stored_.text("/", spread_attribute)) file_.refuse("is a spread: give it to compare with --spread");
    Capture result{experiment_from_json(text("/", "experiment")),
                   {array("inputs/input"), array("inputs/kernel")}};
    for (std::size_t step = 0; step < result.experiment.steps.size(); ++step) {
      if (const Array operand = array(step_operand_path(step)); !operand.empty())
        result.operands.of_steps[result.experiment.steps[step].operand] = operand;
    }
    for (std::size_t i = 0; stored_.text(run_path(i), "engine"); ++i) result.runs.push_back(run(run_path(i)));
    result.reference = array("inputs/reference");
    if (!result.reference.empty()) result.reference_source = file_.name() + "::inputs/reference";
    if (const auto accepted = stored_.text("/", "accepted")) result.accepted = split(*accepted, ',');
    if (result.runs.empty()) file_.refuse_damaged("it has no run");
    return result;
  }

 private:
  [[nodiscard]] std::string text(const std::string& path, const char* name) const {
    const auto value = stored_.text(path, name);
    if (!value) file_.refuse_damaged(fmt::format("{} has no attribute {}", path, name));
    return *value;
  }

  [[nodiscard]] Array array(const std::string& path) const { return stored_.array(path); }

  [[nodiscard]] int count(const nlohmann::json& value) const {
    if (!value.is_number_integer() || value < 1 || value > 1'000'000'000)
      file_.refuse_damaged("an execution's number is impossible");
    return value.get<int>();
  }

  [[nodiscard]] Run run(const std::string& group) const {
    Run result{.engine = text(group, "engine"),
               .label = text(group, "label"),
               .origin = text(group, "origin") == "file" ? Run::Origin::file : Run::Origin::recorded,
               .provenance = nlohmann::json::parse(text(group, "provenance")).get<Provenance>(),
               .error = text(group, "error")};
    if (const std::string precision = text(group, "precision"); !precision.empty())
      result.precision = from_name<Precision>(precision);
    const auto time = nlohmann::json::parse(text(group, "timings"));
    result.timings = {time.at("plan"), time.at("upload"), time.at("execute"), time.at("download")};
    result.stages = stages(group);

    const Index parts = to_integer(stored_.text(group, "parts").value_or("0")).value_or(-1);
    if (parts < 0 || std::cmp_greater(parts, most_parts))
      file_.refuse_damaged("a run's number of parts is impossible");
    for (Index part = 0; part < parts; ++part) result.earlier_parts.push_back(stages(part_path(group, part)));
    return result;
  }

  [[nodiscard]] StageMap stages(const std::string& group) const {
    StageMap result;
    for (const std::string_view name : Names<Stage>::values) {
      const auto stage = from_name<Stage>(name);
      const std::string path = fmt::format("{}/{}", group, name);
      if (!stored_.arrays.contains(path)) continue;
      const auto repeats = nlohmann::json::parse(text(path, "repeats"));
      StageValues& values =
          result[stage] = {array(path), array(permuted_path(group, stage)), count(repeats.at("executions"))};
      for (const auto& failure : repeats.at("lapses")) {
        if (!failure.at("count").is_number_unsigned()) file_.refuse_damaged("a lapse's count is impossible");
        values.repeat_failures.push_back(
            {from_name<RepeatFailure::Kind>(failure.at("kind").get<std::string>()),
             count(failure.at("execution")), failure.at("count"),
             array(repeat_failure_path(group, stage, values.repeat_failures.size()))});
      }
    }
    return result;
  }

  const InputFile& file_;
  StoredFile stored_;
};

bool starts_as_hdf5(const InputFile& file) { return file.head().starts_with("\x89HDF"); }

}  // namespace

void refuse_later_format(const InputFile& file, const std::string& format) {
  if (const auto number = to_integer(format); !number || *number < 1 || *number > capture_format_with_steps) {
    file.refuse(
        fmt::format("is a capture of format {}, and this version reads formats 1 to {}: update fftscope",
                    format, capture_format_with_steps));
  }
}

bool is_capture(std::string_view source) {
  std::error_code ignored;
  if (source == "-") return true;
  if (!std::filesystem::is_regular_file(source, ignored)) return false;
  if (lower_case(source).ends_with(".gz")) return false;
  const InputFile file{std::string(source)};
  return starts_as_hdf5(file) &&
         StoredFile::read(file, StoredFile::Extent::root_attributes).text("/", capture_attribute);
}

Capture read_capture(const std::string& path) {
  const InputFile file(path);
  if (!starts_as_hdf5(file)) file.refuse("is not a capture: make one with fftscope-cli run --capture");
  try {
    Capture capture = CaptureReader(file).capture();
    file.refuse_if_changed();
    return capture;
  } catch (const nlohmann::json::exception&) {
    file.refuse_damaged("an attribute of a run cannot be read");
  }
}

void write_capture(const std::string& path, const Capture& capture) { CaptureWriter(path).finish(capture); }

std::string run_path(std::size_t run) { return fmt::format("runs/{}", run); }

std::string part_path(const std::string& run, std::size_t part) {
  return fmt::format("{}/parts/{}", run, part);
}

std::string step_operand_path(std::size_t step) { return fmt::format("inputs/steps/{}", step); }

std::string repeat_failure_path(const std::string& run, Stage stage, std::size_t failure) {
  return fmt::format("{}/lapses/{}/{}", run, name_of(stage), failure);
}

std::string permuted_path(const std::string& run, Stage stage) { return run + "/permuted/" + name_of(stage); }

}  // namespace fftscope
