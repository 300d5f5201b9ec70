#include "core/compare/stored_frames.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "core/formats/format_module.hpp"
#include "core/formats/load.hpp"

namespace fftscope {
namespace {

/// A pipe cannot be read again.
bool can_be_read_as_stored(const std::string& source, const Array& values) {
  const auto& header = values.metadata().header;
  if (!header || std::ranges::count(*header, rearranged_key, &FileHeader::value_type::first) == 0)
    return false;
  const Source parsed = Source::parse(source);
  std::error_code ignored;
  const auto status = std::filesystem::status(parsed.path, ignored);
  return parsed.imaginary.empty() && (is_regular_file(status) || is_directory(status));
}

}  // namespace

std::optional<ArrayRequest> with_stored_frames(ArrayRequest request) {
  const std::size_t earlier_notes = request.notes.size();
  const auto read_as_stored = [&](const std::string& source, Array& values) {
    if (!can_be_read_as_stored(source, values)) return;
    values = load_array(with_item(source, "stored"));
    request.notes.push_back(
        fmt::format("The frames of {} were taken as they are stored, as pydicom gives them, since that fits "
                    "better than sorting them into volumes.",
                    short_name(source)));
  };
  for (Side& side : request.sides) {
    if (Run* run = std::get_if<Run>(&side); run != nullptr && run->stages.contains(Stage::output))
      read_as_stored(run->engine, run->stages.at(Stage::output).values);
  }
  read_as_stored(request.experiment.input, request.operands.input);
  read_as_stored(request.reference.source, request.reference.values);
  return request.notes.size() > earlier_notes ? std::optional(std::move(request)) : std::nullopt;
}

}  // namespace fftscope
