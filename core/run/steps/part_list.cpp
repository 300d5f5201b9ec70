#include "core/run/steps/part_list.hpp"

#include "core/array/error.hpp"
#include "core/array/rearrange.hpp"
#include "core/array/statistics.hpp"

namespace fftscope {
namespace {

Array in_working_type(const Array& constant, ElementType type) {
  Array rounded = converted(constant, type);
  if (magnitude_of(rounded).non_finite > 0)
    throw InputError("The values that it works with overflow " + type.name() + ".");
  return rounded;
}

}  // namespace

void PartList::append(std::string name, decltype(Part::work) work, Form output) {
  if (parts_.size() == most_parts)
    throw InputError("The steps so far come to " + counted(most_parts, "operation") +
                     ", which is the most that one experiment can have.");
  parts_.push_back({std::move(work), form_, output, step_, std::move(name)});
  form_ = std::move(output);
}

void PartList::end_step() {
  if (parts_.size() == 1 || parts_[parts_.size() - 2].step != step_) parts_.back().name.clear();
  ++step_;
}

void PartList::transform(std::string name, Experiment own, const Array& kernel) {
  own.axes = form_.axes();
  own.set_format(experiment_.format());
  own.placement = experiment_.placement;
  own.tolerance = experiment_.tolerance;
  const auto problem = std::make_shared<const Problem>(std::move(own), Operands{form_.outline, kernel});
  Layout output = problem->plan(problem->has_inverse() ? Direction::inverse : Direction::forward).output();
  if (problem->has_inverse()) output.sizes = problem->output_sizes;
  append(std::move(name), Transforming{problem},
         {problem->presented(Stage::output, Array::outline(output.shape(), output.type))});
}

void PartList::convolve_in_kspace(std::string name, const Multiplier& multiplier, bool may_stay_real) {
  const bool stays_real = may_stay_real && multiplier.keeps_real && !form_.outline.is_complex();
  transform(std::move(name),
            {.kernel = "the step's multiplier",
             .kernel_domain = Domain::frequency,
             .transform = stays_real ? Transform::r2c : Transform::c2c},
            in_working_type(multiplier.values, {*experiment_.precision, Field::complex}));
}

void PartList::combine(std::string name, Combination how, const Array& constant) {
  Layout layout = form_.layout();
  layout.batch = constant.size() / element_count(layout.sizes);
  append(std::move(name), Combining{how, in_working_type(constant, layout.type).reshaped(layout.shape())},
         form_);
}

void PartList::combine_with_input_of(std::string name, Combination how, std::size_t earlier_part) {
  parts_[earlier_part].last_user = parts_.size();
  append(std::move(name), Combining{how, {}, earlier_part}, parts_[earlier_part].input);
}

void PartList::resize(std::string name, Form output, Shape origin) {
  if (origin.empty() && output.layout() == form_.layout()) return;
  origin.resize(form_.axes().size());
  append(std::move(name), Resizing{std::move(origin)}, std::move(output));
}

void PartList::resample(std::string name, Resampling resampling, Form output) {
  append(std::move(name), std::move(resampling), std::move(output));
}

void PartList::repeat(std::string name, std::size_t earlier_part) {
  append(std::move(name), parts_[earlier_part].work, parts_[earlier_part].output);
  parts_.back().is_repeat = true;
}

}  // namespace fftscope
