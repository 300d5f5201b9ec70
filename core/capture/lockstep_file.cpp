#include "core/capture/lockstep_file.hpp"

#include <nlohmann/json.hpp>

#include "core/array/error.hpp"
#include "core/array/json_text.hpp"
#include "core/capture/capture.hpp"
#include "core/capture/stored_file.hpp"
#include "core/formats/hdf5_file.hpp"
#include "core/record/input_faults.hpp"

namespace fftscope {
namespace {

constexpr std::array array_paths{"a", "b"};
constexpr std::array multiplier_paths{"multiplier_a", "multiplier_b"};
constexpr Index figures_in_row = 3;

/// JSON has no infinity.
double limit_from(const nlohmann::json& json) { return json.is_null() ? no_upper_limit : json.get<double>(); }

Lockstep lockstep_from(const nlohmann::json& json) {
  Lockstep lockstep{.verdict = from_name<Verdict>(json.at("verdict").get<std::string>()),
                    .where = from_name<Lockstep::Where>(json.at("where").get<std::string>()),
                    .call = json.at("call"),
                    .location = json.at("location"),
                    .account = json.at("account"),
                    .callers = json.at("callers"),
                    .left_out = json.at("left_out"),
                    .notes = json.at("notes"),
                    .failure = json.at("failure"),
                    .names = json.at("names"),
                    .format = format_named(json.at("precision").get<std::string>()),
                    .limits = {limit_from(json.at("pass_below")), limit_from(json.at("fail_above")),
                               from_name<LimitSource>(json.at("limits_from").get<std::string>())},
                    .calls = json.at("calls"),
                    .agreed = json.at("agreed"),
                    .unjudged = json.at("unjudged"),
                    .program_status = json.at("program_status"),
                    .shown_call = json.at("shown_call")};
  for (const auto& cause : json.at("causes"))
    lockstep.causes.push_back(
        seen_fault(cause_named(cause.at("name").get<std::string>()), cause.at("detail"), cause.at("advice")));
  return lockstep;
}

}  // namespace

bool is_lockstep_capture(const std::string& source) { return is_capture_with(source, lockstep_attribute); }

Lockstep read_lockstep(const std::string& path) {
  const InputFile file(path);
  const StoredFile stored = StoredFile::read(file, StoredFile::Extent::everything);
  Lockstep lockstep;
  try {
    lockstep = lockstep_from(nlohmann::json::parse(stored.text("/", lockstep_attribute).value_or("")));
  } catch (const nlohmann::json::exception&) {
    file.refuse_damaged("its findings cannot be read");
  }
  for (const int side : {0, 1}) {
    lockstep.arrays.at(side) = stored.array(array_paths.at(side));
    lockstep.multipliers.at(side) = stored.array(multiplier_paths.at(side));
  }
  const Array table = stored.array("calls");
  for (Index i = 0; i + figures_in_row <= table.size(); i += figures_in_row) {
    if (!(std::abs(table[i].real()) < 0x1p53)) file.refuse_damaged("a call in its table is impossible");
    lockstep.figures.push_back(
        {static_cast<Index>(table[i].real()), table[i + 1].real(), table[i + 2].real()});
  }
  file.refuse_if_changed();
  return lockstep;
}

void write_lockstep(const std::string& path, const Lockstep& lockstep) {
  nlohmann::json json{{"verdict", name_of(lockstep.verdict)},
                      {"where", name_of(lockstep.where)},
                      {"call", lockstep.call},
                      {"location", lockstep.location},
                      {"account", lockstep.account},
                      {"callers", lockstep.callers},
                      {"left_out", lockstep.left_out},
                      {"notes", lockstep.notes},
                      {"failure", lockstep.failure},
                      {"names", lockstep.names},
                      {"precision", option_name(lockstep.format)},
                      {"pass_below", lockstep.limits.pass_below},
                      {"fail_above", lockstep.limits.fail_above},
                      {"limits_from", name_of(lockstep.limits.source)},
                      {"calls", lockstep.calls},
                      {"agreed", lockstep.agreed},
                      {"unjudged", lockstep.unjudged},
                      {"program_status", lockstep.program_status},
                      {"shown_call", lockstep.shown_call},
                      {"causes", nlohmann::json::array()}};
  for (const Cause& cause : lockstep.causes)
    json["causes"].push_back({{"name", cause.name}, {"detail", cause.detail}, {"advice", cause.advice}});
  Hdf5Writer writer(path);
  for (const int side : {0, 1}) {
    if (!lockstep.arrays.at(side).empty()) writer.add_array(array_paths.at(side), lockstep.arrays.at(side));
    if (!lockstep.multipliers.at(side).empty())
      writer.add_array(multiplier_paths.at(side), lockstep.multipliers.at(side));
  }
  if (!lockstep.figures.empty())
    writer.add_array(
        "calls", Array::generate({std::ssize(lockstep.figures), figures_in_row}, float64, [&](Index i) {
          const Lockstep::Figures& row = lockstep.figures[i / figures_in_row];
          return std::array{static_cast<double>(row.call), row.distance, row.limit}.at(i % figures_in_row);
        }));
  mark_as_capture(writer, capture_format);
  writer.add_text("/", lockstep_attribute, json_text(json));
  writer.commit();
}

}  // namespace fftscope
