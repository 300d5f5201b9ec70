#include "core/view/view_spec.hpp"

#include <utility>

#include "core/array/error.hpp"

namespace fftscope {

std::optional<int> ViewSpec::axis_used(AxisUse use) const {
  const auto found = std::ranges::find(axes, use, &AxisChoice::use);
  return found != axes.end() ? std::optional(static_cast<int>(found - axes.begin())) : std::nullopt;
}

Axes ViewSpec::fourier_axes() const {
  Axes found = all_axes(static_cast<int>(axes.size()));
  std::erase_if(found, [this](int axis) { return !axes[axis].fourier; });
  return found;
}

Domain ViewSpec::domain_of(int axis) const {
  const AxisChoice& choice = axes[axis];
  return !choice.letter.empty() || (choice.fourier && choice.role == AxisRole::none) ? domain : Domain::space;
}

std::string ViewSpec::obstacle_to_editing() const {
  constexpr std::size_t most_axes = 3;
  const Axes transformed = fourier_axes();
  if (transformed.empty()) return "No axis is transformed, so there is no k-space to edit.";
  if (transformed.size() > most_axes) return "k-space can be edited over at most three transformed axes.";
  if (std::ranges::any_of(transformed, [this](int axis) { return domain_of(axis) != domain; }))
    return "k-space can be edited only while all transformed axes go the same way.";
  return {};
}

bool ViewSpec::shows_kspace_plane() const {
  const auto vertical = axis_used(AxisUse::vertical);
  return vertical && axes[*vertical].fourier && axes[*axis_used(AxisUse::horizontal)].fourier &&
         obstacle_to_editing().empty();
}

std::optional<int> ViewSpec::depth_axis(const Shape& shape) const {
  if (!axis_used(AxisUse::vertical) || axis_used(AxisUse::montage)) return std::nullopt;
  Axes sliders = all_axes(static_cast<int>(axes.size()));
  std::erase_if(sliders, [&](int axis) { return axes[axis].use != AxisUse::slider || shape[axis] == 1; });
  if (sliders.empty()) return std::nullopt;
  return std::ranges::max(sliders, {}, [&](int axis) {
    return std::pair(!axes[axis].letter.empty() || axes[axis].role == AxisRole::slice, shape[axis]);
  });
}

void ViewSpec::assign(int axis, AxisUse use, const Shape& shape) {
  const auto spans = [](AxisUse any) { return any <= AxisUse::vertical; };
  const AxisUse old = axes[axis].use;
  if (old == use) return;
  const auto holder = use == AxisUse::slider || reduces(use) ? std::nullopt : axis_used(use);
  axes[axis].use = use;
  if (holder) axes[*holder].use = spans(old) && spans(use) ? old : AxisUse::slider;
  if (!spans(old) || axis_used(old)) return;
  // The picture has lost an axis. It takes the longest slider, or else becomes a line.
  std::optional<int> replacement;
  for (const int other : all_axes(static_cast<int>(axes.size()))) {
    if (other != axis && axes[other].use == AxisUse::slider &&
        shape[other] > (replacement ? shape[*replacement] : 1))
      replacement = other;
  }
  if (!replacement && old == AxisUse::horizontal) replacement = axis_used(AxisUse::vertical).value_or(axis);
  if (replacement) axes[*replacement].use = old;
}

void ViewSpec::transpose() {
  if (const auto vertical = axis_used(AxisUse::vertical))
    std::swap(axes[*vertical].use, axes[*axis_used(AxisUse::horizontal)].use);
}

void ViewSpec::rotate_clockwise() {
  if (const auto vertical = axis_used(AxisUse::vertical)) axes[*vertical].flipped = !axes[*vertical].flipped;
  transpose();
}

AxisLabel axis_label(const Array& array, const ViewSpec& spec, int axis, bool transformed) {
  const AxisChoice& choice = spec.axes[axis];
  const bool is_frequency = spec.domain_of(axis) == Domain::frequency;
  AxisLabel label = array.metadata().label(axis);
  if (label.name.empty() && !choice.letter.empty()) label.name = (is_frequency ? "k" : "") + choice.letter;
  if (transformed && choice.fourier)
    label = label.transformed(array.shape()[axis], is_frequency ? Domain::space : Domain::frequency);
  if (label.name.empty())
    label.name = choice.role == AxisRole::none ? "axis " + std::to_string(axis) : name_of(choice.role);
  return label;
}

void check_view(const ViewSpec& spec, const Shape& shape) {
  const auto require = [&](bool holds, const std::string& rule) {
    if (!holds)
      throw InputError("The view does not suit an array of " + format_shape(shape) + ": " + rule + ".");
  };
  const auto count = [&](AxisUse use) { return std::ranges::count(spec.axes, use, &AxisChoice::use); };
  require(spec.axes.size() == shape.size(),
          "it is for one with " + std::to_string(spec.axes.size()) + " axes");
  require(count(AxisUse::horizontal) == 1 && count(AxisUse::vertical) <= 1 && count(AxisUse::montage) <= 1 &&
              count(AxisUse::colour) <= 1,
          "one axis must be horizontal, and at most one each vertical, a montage or colour");
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const AxisChoice& choice = spec.axes[axis];
    require(choice.position >= 0 && choice.position < shape[axis], "it is at a slice that does not exist");
    require(choice.use != AxisUse::colour || shape[axis] >= 3, "colour needs three channels");
  }
  require(spec.zero_filling >= 1 && spec.zero_filling <= 8, "zero filling is by a factor of 1 to 8");
  require(spec.acquisition.progress >= 0 && std::abs(spec.acquisition.motion) <= 1,
          "its scan is out of range");
  if (!spec.edits.empty() && !spec.obstacle_to_editing().empty())
    throw InputError(spec.obstacle_to_editing());
}

}  // namespace fftscope
