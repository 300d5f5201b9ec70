#include "core/run/steps/sample_positions.hpp"

#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/system/host_memory.hpp"

namespace fftscope {
namespace {

constexpr auto coordinate_names = name_list("kx", "ky", "kz");

}  // namespace

SamplePositions::SamplePositions(const Array& trajectory, std::string name)
    : values_(trajectory), name_(std::move(name)) {
  const Shape& shape = trajectory.shape();
  coordinates_ = shape.back();
  if (trajectory.empty() || shape.size() < 2 || coordinates_ < 2 || coordinates_ > 3)
    throw InputError(fmt::format(
        "{} is {}, which is no trajectory: its last axis must hold kx, ky and perhaps kz, as in 402x512x3.",
        name_, format_shape(shape)));
  // BART's axes of length 1 are dropped, so frames of one spoke each are known only by their role.
  const bool has_spokes =
      shape.size() > 2 && trajectory.metadata().role(trajectory.rank() - 3) == AxisRole::none;
  const auto first_sample_axis = shape.end() - (has_spokes ? 3 : 2);
  frames_.assign(shape.begin(), first_sample_axis);
  sizes_.assign(first_sample_axis, shape.end() - 1);
  for (Index i = 0; i < trajectory.size(); ++i) {
    const Complex value = trajectory[i];
    if (!is_finite(value) || value.imag() != 0)
      throw InputError(fmt::format("{} has {} at {}, and a trajectory needs finite real numbers.", name_,
                                   format_complex(value), format_position(unravel(i, shape))));
    double& reach = reach_.at(i % coordinates_);
    reach = std::max(reach, std::abs(value.real()));
  }
}

Shape SamplePositions::picture_shape() const {
  for (const Attribute& attribute : values_.metadata().attributes) {
    if (attribute.name == picture_shape_name) return parse_shape(attribute.text);
  }
  // Spokes seldom lie along each axis, so a plane whose sides are nearly equal is taken to be square.
  const double widest = std::ranges::max(reach_);
  Shape shape;
  for (int coordinate = rank(); coordinate-- > 0;) {
    const double reach = reach_.at(coordinate) > 0.9 * widest ? widest : reach_.at(coordinate);
    shape.push_back(
        2 * static_cast<Index>(std::clamp(std::ceil(reach - 1e-3), 1.0, static_cast<double>(max_elements))));
  }
  if (widest <= std::numbers::pi + 1e-3)
    throw InputError(
        fmt::format("{} reaches only {}, so it shows no size of picture. It must be in cycles per field of "
                    "view, as BART's are, where 128 is the edge of a picture of 256.",
                    name_, format_number(widest)));
  return shape;
}

Array SamplePositions::stating(const Shape& picture) const {
  return values_.with_metadata(
      {.roles = values_.metadata().roles, .attributes = {{picture_shape_name, format_shape(picture)}}});
}

void SamplePositions::check_picture(const Shape& picture) const {
  for (int coordinate = 0; coordinate < 3; ++coordinate) {
    const double reach = reach_.at(coordinate);
    if (coordinate >= std::ssize(picture)) {
      if (reach > 0)
        throw InputError(fmt::format("{} varies along {}, and a picture of {} has no such axis.", name_,
                                     coordinate_names.at(coordinate), format_shape(picture)));
    } else if (const double edge = static_cast<double>(picture.rbegin()[coordinate]) / 2; reach > edge + 1) {
      throw InputError(fmt::format(
          "{} reaches {} = {}, and a picture of {} ends at {}. Use a larger picture, or scale the trajectory "
          "to cycles per field of view.",
          name_, coordinate_names.at(coordinate), format_number(reach, 4), format_shape(picture), edge));
    }
  }
  constexpr Index smallest_telling_picture = 32;
  if (const double widest = std::ranges::max(reach_);
      widest <= std::numbers::pi + 1e-3 && std::ranges::max(picture) >= smallest_telling_picture)
    throw InputError(
        fmt::format("{} reaches only {}, and a picture of {} ends at {}. It seems to be in cycles or radians "
                    "per sample: scale it to cycles per field of view, as BART's are.",
                    name_, format_number(widest), format_shape(picture), std::ranges::max(picture) / 2));
}

void SamplePositions::check_data(const Array& samples) const {
  const Shape& data = samples.shape();
  if (data.size() >= frames_.size() + sizes_.size() &&
      std::equal(frames_.begin(), frames_.end(), data.begin()) &&
      std::equal(sizes_.rbegin(), sizes_.rend(), data.rbegin())) {
    for (int axis = 0; axis < samples.rank(); ++axis) {
      const bool is_frame = axis < std::ssize(frames_);
      if (samples.metadata().role(axis) == AxisRole::coil &&
          (is_frame ? values_.metadata().role(axis) == AxisRole::time
                    : axis >= samples.rank() - std::ssize(sizes_)))
        throw InputError(fmt::format(
            "{} does not fit the data. It has {} where the data has its coils, along axis {} of {}.", name_,
            is_frame ? "frames" : "samples", axis, format_shape(data)));
    }
    return;
  }
  throw InputError(
      fmt::format("{} does not fit the data. It is {}, so the data's shape must {}end in {}, and that is {}.",
                  name_, format_shape(values_.shape()),
                  frames_.empty() ? "" : "start with its frames, " + format_shape(frames_) + ", and ",
                  format_shape(sizes_), format_shape(data)));
}

std::optional<Index> named_spokes(std::string_view text) {
  constexpr std::string_view prefix = "radial:";
  constexpr Index most_spokes = 100000;
  if (!lower_case(text).starts_with(prefix) || text.substr(prefix.size()).starts_with(':'))
    return std::nullopt;
  const Index spokes = to_integer(text.substr(prefix.size())).value_or(0);
  if (spokes < 1 || spokes > most_spokes)
    throw InputError(
        fmt::format("The trajectory '{}' needs from 1 to {} spokes, as in radial:64.", text, most_spokes));
  return spokes;
}

Array radial_trajectory(Index spokes, const Shape& picture) {
  if (picture.size() != 2)
    throw InputError(fmt::format("radial:{} is a trajectory for 2-D pictures, and this one is {}.", spokes,
                                 format_shape(picture)));
  const Index samples = 2 * std::ranges::max(picture);
  require_memory(3.0 * spokes * samples * float32.bytes(), "The trajectory");
  return Array::generate({spokes, samples, 3}, float32, [&](Index i) {
    const double radius = (static_cast<double>(i / 3 % samples) + 0.5) / samples - 0.5;
    const Index spoke = i / 3 / samples;
    const double angle = std::numbers::pi * spoke / spokes;
    return std::array{radius * std::cos(angle) * picture[1], radius * std::sin(angle) * picture[0], 0.0}.at(
        i % 3);
  });
}

}  // namespace fftscope
