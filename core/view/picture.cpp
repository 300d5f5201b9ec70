#include "core/view/picture.hpp"

#include <numbers>

#include "core/array/error.hpp"
#include "core/array/rearrange.hpp"
#include "core/view/reduce.hpp"

namespace fftscope {
namespace {

class PictureCutter {
 public:
  PictureCutter(const Array& array, const ViewSpec& spec, const Array& volume, bool is_transformed)
      : array_(array), spec_(spec), volume_(volume), is_transformed_(is_transformed) {}

  [[nodiscard]] Picture cut(std::optional<int> vertical, int horizontal, const std::stop_token& stop) const {
    const auto montage = spec_.axis_used(AxisUse::montage);
    PictureMap map{side(vertical), side(horizontal), side(montage)};
    // A montage comes out about as wide as a window is for its height.
    const double height = map.rows.length * map.aspect();
    const Index wanted = std::llround(std::sqrt(1.4 * map.montage.length * height / map.columns.length));
    map.across = divide_up(map.montage.length,
                           divide_up(map.montage.length, std::clamp<Index>(wanted, 1, map.montage.length)));
    for (const AxisChoice& choice : spec_.axes) map.position.push_back(choice.position);
    Array values = section(map, stop);
    if (montage) values = tiled(values, map);
    return {with_axes(values, map), map};
  }

 private:
  [[nodiscard]] PictureAxis side(std::optional<int> axis) const {
    if (!axis) return {};
    const AxisChoice& choice = spec_.axes[*axis];
    PictureAxis side{.axis = *axis, .length = volume_.shape()[*axis], .flipped = choice.flipped};
    side.is_frequency = (spec_.domain_of(*axis) == Domain::frequency) != (is_transformed_ && choice.fourier);
    side.origin = side.is_frequency && (choice.fourier || spec_.centered) ? side.length / 2 : 0;
    side.label = axis_label(array_, spec_, *axis, is_transformed_);
    // Zero filling widens k-space, and makes the image finer.
    if (side.label.spacing && !side.is_frequency)
      *side.label.spacing *= 1.0 * array_.shape()[*axis] / side.length;
    return side;
  }

  /// The result has the shape (channels, montage tiles, rows, columns).
  [[nodiscard]] Array section(const PictureMap& map, const std::stop_token& stop) const {
    const auto colour = spec_.axis_used(AxisUse::colour);
    const std::array sides{colour ? PictureAxis{*colour, 3} : PictureAxis(), map.montage, map.rows,
                           map.columns};
    const Shape& shape = volume_.shape();
    const Shape strides = strides_of(shape);
    Shape position(shape.size());
    Axes reduced;
    for (const int axis : all_axes(volume_.rank())) {
      if (shape[axis] == 1 || std::ranges::count(sides, axis, &PictureAxis::axis) > 0) continue;
      position[axis] = map.position[axis];
      if (reduces(spec_.axes[axis].use)) reduced.push_back(axis);
    }
    const Shape lengths{sides[0].length, sides[1].length, sides[2].length, sides[3].length};
    if (!colour && map.montage.axis < 0 && element_count(lengths) == volume_.size() &&
        map.rows.axis < map.columns.axis && !map.rows.flipped && !map.columns.flipped)
      return volume_.reshaped(lengths);
    const auto layer_at = [&](const Shape& at) {
      throw_if_stopped(stop);
      const Index start = ravel(at, shape);
      const IndexMap layer(lengths, [&](int i, Index sample) {
        const PictureAxis& side = sides.at(i);
        return (i == 0 ? start : 0) + (side.axis < 0 ? 0 : side.position(sample) * strides[side.axis]);
      });
      return std::vector{layer.gather(volume_)};
    };
    return reduced_layers(layer_at, spec_, reduced, shape, position).front();
  }

  static Array tiled(const Array& section, const PictureMap& map) {
    const Index rows = map.rows.length;
    const Index columns = map.columns.length;
    const Shape shape{section.shape()[0], 1, divide_up(map.montage.length, map.across) * rows,
                      map.across * columns};
    ArrayBuilder sheet(shape, section.type());
    const Index bytes = section.type().bytes();
    std::fill_n(sheet.data(), element_count(shape) * bytes, std::byte{0});
    for (Index line = 0; line < section.size() / columns; ++line) {
      const Index tile = line / rows % map.montage.length;
      const Index row = line / rows / map.montage.length * shape[2] + tile / map.across * rows + line % rows;
      std::copy_n(&section.bytes()[line * columns * bytes], columns * bytes,
                  sheet.data() + (row * shape[3] + tile % map.across * columns) * bytes);
    }
    return std::move(sheet).finish();
  }

  static Array with_axes(const Array& section, const PictureMap& map) {
    const Shape& shape = section.shape();
    const bool is_spectrum = map.columns.is_frequency || map.rows.is_frequency;
    if (shape[0] > 1 && shape[2] > 1 && shape[3] > 1) {
      return section.reshaped({shape[0], shape[2], shape[3]})
          .with_metadata({.roles = {AxisRole::colour, AxisRole::none, AxisRole::none}});
    }
    const Array first = shape[0] == 1 ? section : cropped(section, Shape(4), {1, 1, shape[2], shape[3]});
    const Array plane = first.reshaped(shape[2] > 1 ? Shape{shape[2], shape[3]} : Shape{shape[3]});
    return plane.with_metadata({.domain = is_spectrum ? Domain::frequency : Domain::space,
                                .centered = is_spectrum,
                                .transformed = all_axes(plane.rank())});
  }

  const Array& array_;
  const ViewSpec& spec_;
  const Array& volume_;
  bool is_transformed_;
};

}  // namespace

PictureMap PictureMap::of(const Frame& frame, const ArrayMetadata& metadata, const Shape& slice) {
  const auto side = [&](int axis) {
    if (axis < 0) return PictureAxis();
    AxisLabel label = metadata.label(axis);
    label.name = frame.axis_name(axis);
    return PictureAxis{axis, frame.shape()[axis], false, frame.origin(axis), frame.is_frequency(axis), label};
  };
  return {.rows = side(frame.row_axis()), .columns = side(frame.column_axis()), .position = slice};
}

std::optional<Shape> PictureMap::position_at(Index row, Index column) const {
  const Index tile = row / rows.length * across + column / columns.length;
  if (tile >= montage.length || column >= across * columns.length) return std::nullopt;
  Shape at = position;
  for (const auto& [side, sample] : {std::pair(&rows, row), {&columns, column}, {&montage, tile}}) {
    if (side->axis >= 0) at[side->axis] = side->position(sample);
  }
  return at;
}

std::optional<std::pair<Index, Index>> PictureMap::place_of(const Shape& wanted) const {
  if (wanted.size() != position.size()) return std::nullopt;
  const auto sample = [&](const PictureAxis& side) {
    return side.axis < 0 ? 0 : side.position(wanted[side.axis]);
  };
  const Index row = sample(montage) / across * rows.length + sample(rows);
  const Index column = sample(montage) % across * columns.length + sample(columns);
  return position_at(row, column) == wanted ? std::optional(std::pair(row, column)) : std::nullopt;
}

double PictureMap::aspect() const {
  const bool is_known = rows.label.spacing && columns.label.spacing && rows.label.unit == columns.label.unit;
  return is_known ? *rows.label.spacing / *columns.label.spacing : 1;
}

std::vector<Picture> pictures_of(const Array& array, const ViewSpec& spec, const Volumes& volumes,
                                 VolumeKind kind, const std::stop_token& stop) {
  const Array& volume = kind == VolumeKind::stored
                            ? volumes.stored
                            : (kind == VolumeKind::transformed ? volumes.transformed : volumes.synthesized);
  if (volume.empty()) return {};
  const PictureCutter cutter(array, spec, volume,
                             kind == VolumeKind::transformed ||
                                 (kind == VolumeKind::synthesized && spec.domain == Domain::frequency));
  const auto vertical = spec.axis_used(AxisUse::vertical);
  const int horizontal = *spec.axis_used(AxisUse::horizontal);
  std::vector<Picture> pictures{cutter.cut(vertical, horizontal, stop)};
  if (const auto depth = spec.three_planes ? spec.depth_axis(array.shape()) : std::nullopt)
    pictures.insert(pictures.end(),
                    {cutter.cut(depth, horizontal, stop), cutter.cut(depth, *vertical, stop)});
  return pictures;
}

Picture wave_picture(const PictureMap& image, Index row_frequency, Index column_frequency) {
  PictureMap map = image;
  map.montage = {};
  map.across = 1;
  const auto turns = [](const PictureAxis& side, Index sample, Index frequency) {
    const Index from_middle = side.position(sample) - side.length / 2;
    return static_cast<double>(from_middle * frequency) / side.length;
  };
  const Index width = map.columns.length;
  return {Array::generate(map.rows.axis < 0 ? Shape{width} : Shape{map.rows.length, width}, float32,
                          [&](Index i) {
                            return std::cos(2 * std::numbers::pi *
                                            (turns(map.rows, i / width, row_frequency) +
                                             turns(map.columns, i % width, column_frequency)));
                          }),
          map};
}

}  // namespace fftscope
