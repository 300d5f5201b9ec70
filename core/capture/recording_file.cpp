#include "core/capture/recording_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include <filesystem>
#include "core/array/error.hpp"
#include "core/array/json_text.hpp"
#include "core/capture/capture.hpp"
#include "core/capture/private_names.hpp"
#include "core/capture/stored_file.hpp"
#include "core/formats/hdf5_file.hpp"

namespace fftscope {
namespace {

using Json = nlohmann::json;

constexpr auto number_names = name_list("f32", "f64", "f16", "bf16");
constexpr Index figure_count = 5;
constexpr Index row_length = figure_count + 2 * std::tuple_size_v<Fingerprint>;
/// The room that is held back, and how many calls without arrays fit into it.
constexpr std::size_t reserved_bytes = std::size_t{1} << 20U;
constexpr Index calls_in_reserve = 2000;

Json site_json(const CallSite& site) {
  const record::Signature& signature = site.signature;
  return {{"function", site.function},
          {"place", site.place},
          {"stack", site.stack},
          {"flushes_to_zero", site.flushes_to_zero},
          {"provenance", site.provenance},
          {"kind", record::kind_names.at(static_cast<int>(signature.kind))},
          {"precision", number_names.at(static_cast<int>(signature.number))},
          {"inverse", signature.is_inverse},
          {"in_place", signature.is_in_place},
          {"lengths", Shape(signature.lengths.begin(), signature.lengths.begin() + signature.rank)},
          {"batch", signature.batch},
          {"norm", name_of(site.norm)},
          {"orthogonalize", name_of(site.orthogonalize)}};
}

CallSite site_from(const Json& json) {
  CallSite site{
      .function = json.at("function"), .provenance = json.at("provenance"), .place = json.at("place")};
  site.norm = from_name<Norm>(json.at("norm").get<std::string>());
  site.orthogonalize = from_name<Orthogonalize>(json.at("orthogonalize").get<std::string>());
  site.stack = json.value("stack", site.stack);
  site.flushes_to_zero = json.value("flushes_to_zero", false);
  const auto lengths = json.at("lengths").get<Shape>();
  if (lengths.size() > record::most_axes || (lengths.empty() && site.norm != Norm::none))
    throw InputError("A call of the recording has an impossible number of axes.");
  site.signature = {site.function.starts_with("cufft") ? record::Library::cufft : record::Library::fftw,
                    static_cast<record::Number>(
                        choose_name(json.at("precision").get<std::string>(), number_names, "precision")),
                    static_cast<record::Kind>(choose_name(json.at("kind").get<std::string>(),
                                                          record::kind_names, "kind of transform")),
                    json.at("inverse"),
                    json.at("in_place"),
                    static_cast<int>(lengths.size()),
                    {},
                    json.at("batch")};
  std::ranges::copy(lengths, site.signature.lengths.begin());
  return site;
}

Array call_table(const std::deque<Call>& calls) {
  ArrayBuilder table({std::ssize(calls), row_length}, float64);
  auto* next = table.data<double>();
  for (const Call& call : calls) {
    for (const double figure : {static_cast<double>(call.number), static_cast<double>(call.site),
                                static_cast<double>(call.verdict), call.error, call.limit})
      *next++ = figure;
    next = std::ranges::copy(call.output, std::ranges::copy(call.input, next).out).out;
  }
  return std::move(table).finish();
}

void read_calls(const InputFile& file, const Array& table, Recording& recording) {
  if (table.rank() != 2 || table.shape()[1] != row_length || table.type() != float64)
    file.refuse_damaged("its table of calls has another shape");
  for (std::span<const double> rest = table.values<double>(); !rest.empty();
       rest = rest.subspan(row_length)) {
    const double previous = recording.calls.empty() ? 0 : static_cast<double>(recording.calls.back().number);
    if (!(rest[0] > previous && rest[0] < 0x1p53 && rest[1] >= 0 &&
          rest[1] < static_cast<double>(recording.sites.size()) && rest[2] >= 0 &&
          rest[2] <= static_cast<double>(Verdict::mismatch)))
      file.refuse_damaged("a call in its table is impossible");
    Call call{static_cast<Index>(rest[0]), static_cast<std::size_t>(rest[1]), static_cast<Verdict>(rest[2]),
              rest[3], rest[4]};
    std::copy_n(&rest[figure_count], call.input.size(), call.input.begin());
    std::copy_n(&rest[figure_count + call.input.size()], call.output.size(), call.output.begin());
    recording.calls.push_back(call);
  }
}

std::string kept_path(Index number, std::string_view side) { return fmt::format("kept/{}/{}", number, side); }

Recording recording_from(const InputFile& file, const StoredFile& stored, const Json& json) {
  Recording recording{json.at("command"),
                      json.at("program_status"),
                      json.at("loaded"),
                      json.at("calls"),
                      json.at("wrong"),
                      json.at("unjudged"),
                      from_name<Verdict>(json.at("verdict").get<std::string>())};
  recording.notes = json.at("notes");
  recording.threads = json.value("threads", Index{1});
  recording.is_from_python = json.value("python", false);
  recording.gaps = json.value("gaps", recording.gaps);
  for (const Json& site : json.at("sites")) recording.sites.push_back(site_from(site));
  if (stored.arrays.contains("calls")) read_calls(file, stored.array("calls"), recording);
  for (const Json& kept : json.at("kept")) {
    const Index number = kept.at("call");
    const auto call = std::ranges::lower_bound(recording.calls, number, {}, &Call::number);
    if (call == recording.calls.end() || call->number != number)
      file.refuse_damaged("it keeps a call that it does not list");
    CallData& data = recording.kept[number] = {stored.array(kept_path(number, "input")),
                                               stored.array(kept_path(number, "output"))};
    const record::Signature& signature = recording.sites[call->site].signature;
    if (!data.input.empty() && (signature.rank < 1 || data.input.shape() != input_shape(signature)))
      file.refuse_damaged("a call's input has another shape than its plan");
    for (const Json& fault : kept.at("faults")) {
      data.faults.push_back(cause_of(cause_named(fault.at("name").get<std::string>()), fault.at("detail")));
      data.faults.back().advice = fault.at("advice");
      data.faults.back().could_be_accepted = false;
    }
    if (json.at("deciding") == number) recording.deciding = *call;
  }
  return recording;
}

}  // namespace

bool is_recording(const std::string& source) { return is_capture_with(source, recording_attribute); }

Recording read_recording(const std::string& path) {
  const InputFile file(path);
  const StoredFile stored = StoredFile::read(file, StoredFile::Extent::everything);
  try {
    Recording recording =
        recording_from(file, stored, Json::parse(stored.text("/", recording_attribute).value_or("")));
    file.refuse_if_changed();
    return recording;
  } catch (const Json::exception&) {
    file.refuse_damaged("its description of the calls cannot be read");
  }
}

void write_recording(const std::string& path, const Recording& recording) {
  Hdf5Writer writer(path);
  Json json{{"command", program_name(recording.command)},
            {"program_status", recording.program_status},
            {"loaded", recording.was_loaded},
            {"calls", recording.call_count},
            {"wrong", recording.wrong_count},
            {"unjudged", recording.unjudged_counts},
            {"verdict", name_of(recording.verdict)},
            {"deciding", recording.deciding ? recording.deciding->number : 0},
            {"notes", recording.notes},
            {"threads", recording.threads},
            {"python", recording.is_from_python},
            {"gaps", recording.gaps},
            {"sites", Json::array()},
            {"kept", Json::array()}};
  for (const CallSite& site : recording.sites) json["sites"].push_back(site_json(site));
  for (const auto& [number, data] : recording.kept) {
    Json faults = Json::array();
    for (const Cause& fault : data.faults)
      faults.push_back({{"name", fault.name}, {"detail", fault.detail}, {"advice", fault.advice}});
    json["kept"].push_back({{"call", number}, {"faults", faults}});
    if (!data.input.empty()) writer.add_array(kept_path(number, "input"), data.input);
    if (!data.output.empty()) writer.add_array(kept_path(number, "output"), data.output);
  }
  if (!recording.calls.empty()) writer.add_array("calls", call_table(recording.calls));
  mark_as_capture(writer, capture_format);
  writer.add_text("/", recording_attribute, json_text(json));
  writer.commit();
}

RecordingFile::RecordingFile(const std::string& path)
    : asked_(path), path_(path), stamp_(FileStamp::of(path)), reserve_(std::in_place, path) {
  reserve_->append(std::string(reserved_bytes, '-'));
}

void RecordingFile::write(const Recording& recording) {
  const std::filesystem::path asked = asked_;
  for (int copy = 1; !OutputFile::is_stream(asked_) && FileStamp::of(path_) != stamp_; ++copy) {
    path_ = std::filesystem::path(asked).replace_filename(
        fmt::format("{}-recording{}{}", asked.stem().string(), copy > 1 ? std::to_string(copy) : "",
                    asked.extension().string()));
    stamp_ = {};
  }
  write_recording(path_, recording);
  stamp_ = FileStamp::of(path_);
}

bool RecordingFile::fits(const Recording& recording) {
  try {
    write(recording);
    return true;
  } catch (const Error&) {
    return false;
  }
}

void RecordingFile::save_so_far(const Recording& recording) {
  // What did not fit once will not fit later, and trying would take the room from the program.
  if (!OutputFile::is_stream(asked_) && has_room_) has_room_ = fits(recording);
}

std::string RecordingFile::save(Recording recording) {
  reserve_.reset();
  const std::string loss = save_what_fits(recording);
  return sentences({path_ == asked_ ? ""
                                    : fmt::format("The program wrote {} itself, so the recording is in {}.",
                                                  asked_, path_),
                    loss});
}

std::string RecordingFile::save_what_fits(Recording& recording) {
  if (fits(recording)) return {};
  const Index deciding = recording.deciding ? recording.deciding->number : 0;
  std::erase_if(recording.kept, [&](const auto& kept) { return kept.first != deciding; });
  recording.notes.push_back(
      fmt::format("For lack of room, {} keeps the arrays of only one call.", short_name(path_)));
  if (fits(recording)) return recording.notes.back();
  for (auto& [number, data] : recording.kept) data = {.faults = data.faults};
  const auto dropped = static_cast<Index>(std::erase_if(recording.calls, [&](const Call& call) {
    return call.number > calls_in_reserve && call.number != deciding;
  }));
  if (dropped > 0) recording.unjudged_counts["there was no room to save them"] = dropped;
  recording.notes.back() = fmt::format("For lack of room, {} keeps no arrays.", short_name(path_));
  write(recording);
  return recording.notes.back();
}

}  // namespace fftscope
