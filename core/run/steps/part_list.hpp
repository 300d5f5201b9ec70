#pragma once

#include "core/run/steps/chain.hpp"
#include "core/run/steps/multiplier.hpp"

namespace fftscope {

/// Parts as they are appended, with the form that the data has after the last of them.
class PartList {
 public:
  PartList(const Experiment& experiment, Form input) : experiment_(experiment), form_(std::move(input)) {}

  [[nodiscard]] const Form& form() const { return form_; }
  [[nodiscard]] std::size_t size() const { return parts_.size(); }
  /// The parts that follow belong to the next step.
  void end_step();
  std::vector<Part> finish() && { return std::move(parts_); }

  /// `own` states an operation and its conventions, and gets the axes, the precision and the placement here.
  void transform(std::string name, Experiment own, const Array& kernel = {});
  /// A circular convolution with a kernel in k-space.
  void convolve_in_kspace(std::string name, const Multiplier& multiplier, bool may_stay_real);
  /// `constant` has the data's sizes, for one member or for each.
  void combine(std::string name, Combination how, const Array& constant);
  void combine_with_input_of(std::string name, Combination how, std::size_t earlier_part);
  /// Appends nothing if nothing would change.
  void resize(std::string name, Form output, Shape origin = {});
  void make_complex() { resize("the conversion to complex", form_.with_field(Field::complex)); }
  void resample(std::string name, Resampling resampling, Form output);
  void repeat(std::string name, std::size_t earlier_part);

 private:
  void append(std::string name, decltype(Part::work) work, Form output);

  const Experiment& experiment_;
  Form form_;
  std::vector<Part> parts_;
  std::size_t step_ = 0;
};

}  // namespace fftscope
