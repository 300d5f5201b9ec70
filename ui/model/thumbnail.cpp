#include "ui/model/thumbnail.hpp"

#include "core/view/first_view.hpp"
#include "core/view/render/scene.hpp"

namespace fftscope::ui {
namespace {

constexpr Index thumbnailSide = 80;

/// The samples at even steps over the middle of the array's first picture, with zero frequency in their
/// middle.
Array sampled(const Array& values) {
  const ViewSpec spec = first_view(values).spec;
  const Shape& shape = values.shape();
  const auto colours = spec.axis_used(AxisUse::colour);
  const std::array sides{spec.axis_used(AxisUse::vertical), spec.axis_used(AxisUse::horizontal)};
  const auto lengthOf = [&](const std::optional<int>& axis) { return axis ? shape[*axis] : values.size(); };
  const Index shorter = std::min(lengthOf(sides[0]), lengthOf(sides[1]));
  const bool isSpectrum = spec.domain == Domain::frequency || values.metadata().domain == Domain::frequency;
  const bool isCentred =
      values.metadata().domain == Domain::frequency ? values.metadata().centered : spec.centered;
  const Index fullLength = values.metadata().full_length;

  Shape position(shape.size());
  for (int axis = 0; axis < values.rank(); ++axis)
    position[axis] = isSpectrum && !isCentred ? 0 : spec.axes[axis].position;
  std::vector<double> samples;
  for (Index i = 0; i < (colours ? 3 : 1) * thumbnailSide * thumbnailSide; ++i) {
    if (colours) position[*colours] = i / (thumbnailSide * thumbnailSide);
    for (const auto& [axis, step] :
         {std::pair(sides[0], i / thumbnailSide % thumbnailSide), {sides[1], i % thumbnailSide}}) {
      if (!axis) continue;
      const Index length = shape[*axis];
      const Index span = isSpectrum || length > 4 * shorter ? length : shorter;
      const Index at = (length - span) / 2 + step * span / thumbnailSide;
      position[*axis] = spec.axes[*axis].flipped ? length - 1 - at : at;
      if (isSpectrum && !isCentred)
        position[*axis] = fullLength > 0 && axis == sides[1] ? std::min(length - 1, std::abs(2 * at - length))
                                                             : (at + length / 2) % length;
    }
    const Complex value = values[ravel(position, shape)];
    samples.push_back(values.is_complex() ? modulus(value) : value.real());
  }
  const Shape picture =
      colours ? Shape{3, thumbnailSide, thumbnailSide} : Shape{thumbnailSide, thumbnailSide};
  ArrayMetadata metadata{.domain = isSpectrum ? Domain::frequency : Domain::space, .centered = true};
  if (colours) metadata.roles = {AxisRole::colour, AxisRole::none, AxisRole::none};
  return Array::generate(picture, float64, [&](Index i) { return samples[i]; }).with_metadata(metadata);
}

}  // namespace

QImage thumbnailOf(const Array& values) {
  const Array picture = sampled(values);
  const Column column =
      build_columns(
          {picture},
          {picture.rank() == 3
               ? Component::colour
               : (picture.metadata().domain == Domain::frequency ? Component::magnitude : Component::real)},
          {})
          .front();
  const Raster raster = rasterize(column.a, column.values.ramp(),
                                  {{}, thumbnailSide, thumbnailSide, thumbnailSide, thumbnailSide});
  return QImage(reinterpret_cast<const uchar*>(raster.pixels.data()), raster.width, raster.height,
                QImage::Format_ARGB32_Premultiplied)
      .copy();
}

}  // namespace fftscope::ui
