#pragma once

#include "core/run/problem.hpp"

/// What the user stated, set against what the data shows, in the words of the command line.
namespace fftscope {

/// Whether the options leave no room for another scaling or other axes.
bool is_fully_stated(const Experiment& stated, const Array& input);

/// The options that would state what `problem` adds to `stated`.
std::vector<std::string> assumed_options(const Experiment& stated, const Problem& problem);

/// "--op fft --axes 0,1 --norm ortho".
std::string transform_options(const Problem& problem);
/// The options that turn one problem into the other.
std::string differing_options(const Problem& from, const Problem& to);

/// Throws InputError if an option says of the results what they plainly are not. `input` may be empty.
void refuse_contradicted_results(const Experiment& stated, const Array& input,
                                 std::span<const Array> results);

/// For a result whose shape no interpretation gives. Throws InputError if the options say enough about the
/// shape to contradict it. `fitting_options` are those under which it would pass, if any are known.
void refuse_contradicted_shapes(const Experiment& stated, const Operands& operands, const Array& result,
                                const std::string& fitting_options = {});

}  // namespace fftscope
