#pragma once

#include "core/compare/comparison.hpp"
#include "core/view/render/scene.hpp"

namespace fftscope {

struct SubjectChoice {
  Stage stage = Stage::output;
  /// A later execution whose result was kept because it differed from the first.
  int execution = 1;
  /// In the order that the GPUs store it, where a run kept that.
  bool permuted = false;
};

/// The two runs that a stage's pair names, ready to draw. It works before they are judged, too.
Subject subject_of(const Comparison& comparison, const SubjectChoice& choice);

/// The expected values beside the actual ones with their causes undone.
Subject undone_subject(const Comparison& comparison);

/// The indices of the runs that subject_of shows.
std::pair<std::size_t, std::size_t> shown_runs(const Comparison& comparison);

}  // namespace fftscope
