#pragma once

#include "core/compare/series/spread_limits.hpp"
#include "core/formats/input_file.hpp"
#include "core/verdict/rule.hpp"
#include "core/view/measure/fit.hpp"

namespace fftscope {

/// An array in memory under its name, or a source that is still to be read.
struct GivenArray {
  [[nodiscard]] bool is_source() const { return !name.empty() && !buffer; }

  /// Empty if nothing was given.
  std::string name;
  std::optional<Array> buffer;
};

/// All that a user can ask of results that were made elsewhere.
struct Request {
  /// The results that are sources, and not buffers.
  [[nodiscard]] std::vector<std::string> sources() const;

  /// Arrays, files, captures, folders of dumps or recordings.
  std::vector<GivenArray> results;
  /// What is known of how they were made. It names the input, if there is one.
  Experiment stated{.operation = Operation::unknown};
  /// The user's own result in a higher precision, or a folder of them.
  GivenArray reference;
  /// Conventions that are meant to differ.
  std::vector<CauseKind> accepted;
  /// The input and the kernel, where they are in memory and need not be read.
  Operands operands;
  std::optional<MeasuredSpread> spread;
  /// Set if the results are to be measured too, with this fit undone.
  std::optional<FitChoice> fit;
  Access access = Access::copy;
  /// The limits that a lockstep has measured, by the name of the dump. A lone result has an empty name.
  std::map<std::string, Limits> limits;
};

/// Sources as the results of a request.
std::vector<GivenArray> given_sources(const std::vector<std::string>& sources);

}  // namespace fftscope
