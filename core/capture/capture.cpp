#include "core/capture/capture.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "core/array/json_text.hpp"
#include "core/formats/hdf5_file.hpp"

namespace fftscope {
namespace {

std::string dumped(const nlohmann::json& json) { return json_text(json); }

std::string repeat_failure_path(const std::string& group, Stage stage, std::size_t failure) {
  return fmt::format("{}/lapses/{}/{}", group, name_of(stage), failure);
}

std::string permuted_path(const std::string& group, Stage stage) {
  return group + "/permuted/" + name_of(stage);
}

void write_run(Hdf5Writer& writer, const std::string& group, const Run& run) {
  writer.add_group(group);
  writer.add_text(group, "engine", run.engine);
  writer.add_text(group, "label", run.label);
  writer.add_text(group, "origin", run.origin == Run::Origin::file ? "file" : "engine");
  writer.add_text(group, "precision", run.precision ? name_of(*run.precision) : "");
  writer.add_text(group, "error", run.error);
  writer.add_text(group, "provenance", dumped(run.provenance));
  const Timings& time = run.timings;
  writer.add_text(group, "timings",
                  dumped({{"plan", time.plan},
                          {"upload", time.upload},
                          {"execute", time.execute},
                          {"download", time.download}}));
  for (const auto& [stage, values] : run.stages) {
    const std::string path = group + "/" + name_of(stage);
    writer.add_array(path, values.values);
    if (!values.permuted.empty()) writer.add_array(permuted_path(group, stage), values.permuted);
    auto repeat_failures = nlohmann::json::array();
    for (const RepeatFailure& failure : values.repeat_failures) {
      if (!failure.values.empty())
        writer.add_array(repeat_failure_path(group, stage, repeat_failures.size()), failure.values);
      repeat_failures.push_back(
          {{"kind", name_of(failure.kind)}, {"execution", failure.execution}, {"count", failure.count}});
    }
    writer.add_text(path, "repeats",
                    dumped({{"executions", values.executions}, {"lapses", repeat_failures}}));
  }
}

class CaptureReader {
 public:
  explicit CaptureReader(const InputFile& file) : file_(file), reader_(file) {
    for (const Variable& dataset : reader_.datasets()) datasets_.insert(dataset.name);
  }

  [[nodiscard]] Capture capture() const {
    const auto format = reader_.text("/", capture_attribute);
    if (!format) file_.refuse("is not a capture: make one with fftscope-cli run --capture");
    refuse_later_format(file_, *format);
    if (reader_.has_attribute("/", recording_attribute))
      file_.refuse("is a recording: open it alone, or beside one other recording");
    if (reader_.has_attribute("/", spread_attribute))
      file_.refuse("is a spread: give it to compare with --spread");
    Capture result{experiment_from_json(text("/", "experiment")),
                   {array("inputs/input"), array("inputs/kernel")}};
    for (int i = 0; reader_.text(fmt::format("runs/{}", i), "engine"); ++i)
      result.runs.push_back(run(fmt::format("runs/{}", i)));
    result.reference = array("inputs/reference");
    if (!result.reference.empty()) result.reference_source = file_.name() + "::inputs/reference";
    if (const auto accepted = reader_.text("/", "accepted")) result.accepted = split(*accepted, ',');
    if (result.runs.empty()) file_.refuse_damaged("it has no run");
    return result;
  }

 private:
  [[nodiscard]] std::string text(const std::string& path, const char* name) const {
    const auto value = reader_.text(path, name);
    if (!value) file_.refuse_damaged(fmt::format("{} has no attribute {}", path, name));
    return *value;
  }

  [[nodiscard]] Array array(const std::string& path) const {
    return datasets_.contains(path) ? reader_.array(path) : Array();
  }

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
    for (const std::string_view name : Names<Stage>::values) {
      const auto stage = from_name<Stage>(name);
      const std::string path = fmt::format("{}/{}", group, name);
      if (!datasets_.contains(path)) continue;
      const auto repeats = nlohmann::json::parse(text(path, "repeats"));
      StageValues& values = result.stages[stage] = {array(path), array(permuted_path(group, stage)),
                                                    count(repeats.at("executions"))};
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
  Hdf5Reader reader_;
  std::set<std::string> datasets_;
};

bool starts_as_hdf5(const InputFile& file) { return file.head().starts_with("\x89HDF"); }

}  // namespace

void refuse_later_format(const InputFile& file, const std::string& format) {
  if (const auto number = to_integer(format); !number || *number < 1 || *number > capture_format) {
    file.refuse(
        fmt::format("is a capture of format {}, and this version reads formats 1 to {}: update fftscope",
                    format, capture_format));
  }
}

bool is_capture(std::string_view source) {
  std::error_code ignored;
  if (source == "-") return true;
  if (!std::filesystem::is_regular_file(source, ignored)) return false;
  if (lower_case(source).ends_with(".gz")) return false;
  const InputFile file{std::string(source)};
  return starts_as_hdf5(file) && Hdf5Reader(file).text("/", capture_attribute).has_value();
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

void write_capture(const std::string& path, const Capture& capture) {
  Hdf5Writer writer;
  writer.add_text("/", capture_attribute, std::to_string(capture_format));
  writer.add_text("/", "written_by", "fftscope " FFTSCOPE_VERSION);
  writer.add_text("/", "experiment", experiment_to_json(capture.experiment));
  if (!capture.operands.input.empty()) writer.add_array("inputs/input", capture.operands.input);
  if (!capture.operands.kernel.empty()) writer.add_array("inputs/kernel", capture.operands.kernel);
  if (!capture.reference.empty()) writer.add_array("inputs/reference", capture.reference);
  if (!capture.accepted.empty())
    writer.add_text("/", "accepted", fmt::format("{}", fmt::join(capture.accepted, ",")));
  for (std::size_t i = 0; i < capture.runs.size(); ++i)
    write_run(writer, fmt::format("runs/{}", i), capture.runs[i]);
  writer.save(path);
}

}  // namespace fftscope
