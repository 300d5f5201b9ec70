#include "core/view/render/scene.hpp"

#include <numbers>

#include "core/array/error.hpp"
#include "core/array/statistics.hpp"
#include "core/view/render/row_sources.hpp"

namespace fftscope {
namespace {

/// float32 is shown as it is. float64 is scaled by a power of two to a peak near 1.
double gain_for(const Subject& subject) {
  double peak = 0;
  for (const Array* array : {&subject.a, &subject.b}) {
    if (!array->empty() && array->type().precision == Precision::f64)
      peak = std::max(peak, magnitude_of(*array).peak);
  }
  return peak > 0 && std::isfinite(peak) ? std::ldexp(1.0, -std::max(std::ilogb(peak), -1000)) : 1;
}

Panel panel_of(const Frame& frame, const Plane::RowSource& rows, Reduction reduction) {
  if (frame.is_vector())
    return {{1, frame.width(), rows, Reduction::least}, {1, frame.width(), rows, Reduction::greatest}};
  return {{frame.height(), frame.width(), rows, reduction}};
}

std::vector<const Plane*> planes_in(std::initializer_list<const Panel*> panels) {
  std::vector<const Plane*> planes;
  for (const Panel* panel : panels) {
    for (const Plane& plane : *panel) planes.push_back(&plane);
  }
  return planes;
}

class ColumnBuilder {
 public:
  ColumnBuilder(Subject subject, const SceneOptions& options)
      : subject_(std::move(subject)), options_(options), gain_(gain_for(subject_)) {
    if (subject_.has_difference()) subject_.b = subject_.b.with_metadata(subject_.a.metadata());
  }

  [[nodiscard]] Column build(Component component) const {
    Column column{
        .component = component, .title = name_of(component), .subject = subject_, .frame = Frame(subject_.a)};
    column.slice = column.frame.slice(options_.slice);
    column.combined_axis = combines(component) ? combinable_axis(subject_.a) : -1;
    if (column.combined_axis >= 0 && component == Component::magnitude) column.title = "Root sum of squares";
    if (component == Component::real && !subject_.a.is_complex() && !subject_.b.is_complex())
      column.title = "Value";
    column.a = values(subject_.a, component);
    if (!subject_.b.empty()) column.b = values(subject_.b, component);
    column.values = value_scale(column);
    if (subject_.has_difference()) add_difference(column);
    return column;
  }

 private:
  [[nodiscard]] bool combines(Component component) const {
    const int axis = options_.combine ? combinable_axis(subject_.a) : -1;
    return axis >= 0 &&
           component == (subject_.a.metadata().role(axis) == AxisRole::colour ? Component::colour
                                                                              : Component::magnitude);
  }

  [[nodiscard]] Layers layers(const Array& array, Component component) const {
    const Frame frame(array);
    Layers result{array, frame, {frame.slice(options_.slice)}, gain_};
    if (const int axis = combines(component) ? combinable_axis(array) : -1; axis >= 0) {
      result.slices.resize(component == Component::colour ? 3 : frame.shape()[axis],
                           Shape(result.slices.front()));
      for (Index i = 0; i < std::ssize(result.slices); ++i) result.slices[i][axis] = i;
    }
    return result;
  }

  [[nodiscard]] Panel values(const Array& array, Component component) const {
    if (component == Component::complex) {
      const Layers one = layers(array, component);
      return {panel_of(one.frame, value_rows(one, Component::magnitude), Reduction::mean).front(),
              panel_of(one.frame, value_rows(one, Component::phase), Reduction::first).front()};
    }
    const Layers all = layers(array, component);
    if (component == Component::colour) {
      Panel channels;
      for (const Shape& slice : all.slices) {
        channels.emplace_back(all.frame.height(), all.frame.width(),
                              value_rows({array, all.frame, {slice}, gain_}, Component::real),
                              Reduction::mean);
      }
      return channels;
    }
    const Reduction of_sizes = all.frame.is_spectrum() ? Reduction::extreme : Reduction::mean;
    return panel_of(all.frame, value_rows(all, component),
                    component == Component::phase || options_.rough ? Reduction::first : of_sizes);
  }

  [[nodiscard]] ColourScale value_scale(const Column& column) const {
    if (column.component == Component::phase) return {ColourMap::cyclic, -std::numbers::pi, std::numbers::pi};
    const bool spectral = column.frame.is_spectrum();
    if (column.component == Component::complex) {
      std::vector<const Plane*> magnitudes{column.a.data()};
      if (!column.b.empty()) magnitudes.push_back(column.b.data());
      ColourScale scale = ColourScale::fitted(magnitudes, ColourMap::hue, ColourScale::Fit::bulk);
      std::tie(scale.least, scale.logarithmic, scale.unit) = std::tuple(0.0, spectral, 1 / gain_);
      return scale;
    }
    ColourMap map = spectral ? ColourMap::viridis : ColourMap::grey;
    if (column.component != Component::magnitude && (spectral || column.subject.a.is_complex()))
      map = ColourMap::diverging;
    if (column.component == Component::colour) map = ColourMap::grey;
    const auto fit = column.frame.is_vector() ? ColourScale::Fit::all : ColourScale::Fit::bulk;
    ColourScale scale = ColourScale::fitted(planes_in({&column.a, &column.b}), map, fit);
    scale.logarithmic = spectral;
    if (!spectral && !column.b.empty()) {
      // A side that is far smaller than the other would be black on a linear scale.
      const auto reach = [&](const Panel& panel) {
        return ColourScale::fitted(planes_in({&panel}), ColourMap::diverging, fit);
      };
      const auto [smaller, larger] = std::minmax({reach(column.a).greatest, reach(column.b).greatest});
      scale.logarithmic = larger > 30 * smaller;
      if (scale.logarithmic) scale.knee = smaller / 100;
    }
    scale.unit = 1 / gain_;
    return scale;
  }

  [[nodiscard]] DifferenceMode mode_for(Component shown) const {
    if (options_.difference == DifferenceMode::limit && !subject_.limit_at) return DifferenceMode::absolute;
    const bool is_of_a_part =
        options_.difference == DifferenceMode::of_magnitudes && shown != Component::magnitude;
    return is_of_a_part ? DifferenceMode::signed_value : options_.difference;
  }

  void add_difference(Column& column) const {
    const Component shown = column.component > Component::phase ? Component::magnitude : column.component;
    const DifferenceMode mode = mode_for(shown);
    // Colours are real, so the channel that differs most can give its sign.
    const bool keeps_sign = column.component == Component::colour && mode == DifferenceMode::signed_value;
    const auto rows =
        difference_rows(layers(subject_.a, column.component), layers(subject_.b, column.component),
                        keeps_sign ? Component::real : shown, mode, subject_);
    column.difference = panel_of(column.frame, rows, Reduction::extreme);

    const bool of_magnitudes = mode == DifferenceMode::of_magnitudes;
    const bool is_signed = of_magnitudes || keeps_sign ||
                           (mode == DifferenceMode::signed_value && shown != Component::magnitude);
    const bool is_angle = shown == Component::phase && mode != DifferenceMode::limit;
    const bool is_ratio = (mode == DifferenceMode::relative || mode == DifferenceMode::limit) && !is_angle;
    ColourScale& scale = column.errors =
        ColourScale::fitted(planes_in({&column.difference}),
                            is_signed ? ColourMap::diverging : ColourMap::magma, ColourScale::Fit::all);
    scale.logarithmic = is_ratio || column.frame.is_spectrum();
    scale.unit = is_ratio || is_angle ? 1 : 1 / gain_;
    // A few wild values stand out only if the rest stays dark.
    scale.knee = std::max(scale.knee, 1e-4 * scale.greatest);
    if (mode == DifferenceMode::limit) {
      scale.map = ColourMap::limit;
    } else if (options_.difference == DifferenceMode::limit) {
      // With no limit to exceed, nothing gets colour.
      scale.map = ColourMap::grey;
      scale.greatest *= 2;
    }
    column.difference_title = of_magnitudes ? "|B| − |A|" : (is_signed ? "B − A" : "|B − A|");
    if (is_ratio) column.difference_title += mode == DifferenceMode::limit ? " / limit" : " / |A|";
  }

  Subject subject_;
  SceneOptions options_;
  double gain_;
};

}  // namespace

int combinable_axis(const Array& array) {
  const Frame frame(array);
  for (const int axis : frame.slice_axes()) {
    const bool is_colour = frame.role(axis) == AxisRole::colour && frame.shape()[axis] >= 3 &&
                           !frame.is_spectrum() && !array.is_complex();
    if (is_colour || frame.role(axis) == AxisRole::coil) return axis;
  }
  return -1;
}

std::vector<Component> components_worth_showing(const Subject& subject, const SceneOptions& options) {
  if (const int axis = options.combine ? combinable_axis(subject.a) : -1; axis >= 0) {
    return {subject.a.metadata().role(axis) == AxisRole::colour ? Component::colour : Component::magnitude};
  }
  if (!subject.a.is_complex() && !subject.b.is_complex()) return {Component::real};
  return {Component::real, Component::imaginary, Component::magnitude, Component::phase};
}

std::vector<Column> build_columns(const Subject& subject, const std::vector<Component>& components,
                                  const SceneOptions& options, const std::stop_token& stop) {
  std::vector<Column> columns;
  if (subject.a.empty()) return columns;
  const ColumnBuilder builder(subject, options);
  for (const Component component : components) {
    throw_if_stopped(stop);
    columns.push_back(builder.build(component));
  }
  return columns;
}

Raster picture_of(const Array& array) {
  const Component component =
      array.is_complex() ? Component::magnitude : components_worth_showing({array}, {}).front();
  const Column column = build_columns({array}, {component}, {}).front();
  const Index rows = column.frame.height();
  const Index columns = column.frame.width();
  if (std::max(rows, columns) > 1'000'000)
    throw InputError("A picture cannot have more than a million pixels a side: write .npy or .tif.");
  return rasterize(std::span(column.a).first(column.frame.is_vector() ? 1 : column.a.size()),
                   column.values.ramp(), {{}, rows, columns, 1.0 * columns, 1.0 * rows});
}

}  // namespace fftscope
