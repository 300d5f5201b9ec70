#pragma once

#include <deque>

#include "core/compare/comparison.hpp"
#include "core/diagnosis/result_screen.hpp"
#include "core/run/readings.hpp"

namespace fftscope {

/// One way in which results may have been made from an input, with every open choice filled in.
struct Interpretation {
  Experiment experiment;
  Operands operands;
  Complexity complexity;
};

/// The interpretations that agree with what is stated and with the results' shapes, screened on a few
/// elements. Only a whole reference can prove one.
class InterpretationSearch {
 public:
  InterpretationSearch(Experiment stated, const Operands& operands, std::vector<Array> results,
                       const NumberFormat& format);

  /// Whether the shapes and types rule all of them out.
  [[nodiscard]] bool empty() const { return candidates_.empty(); }

  /// The plainest one that passes the screen of one of these results, and for which `prove` then holds. No
  /// interpretation is offered twice, and the search gives up if very many fail.
  std::optional<Interpretation> first_proven(const std::vector<std::size_t>& results,
                                             const std::function<bool(const Interpretation&)>& prove,
                                             const std::stop_token& stop);

  /// The one that a result with a fault comes nearest to, if any comes near.
  std::optional<Interpretation> nearest(const std::stop_token& stop);

 private:
  /// An array as it was loaded, or with neighbouring values joined as complex ones.
  struct Input {
    ElementProbe probe;
    bool is_joined = false;
  };
  struct Result {
    std::size_t index = 0;
    Array values;
    std::optional<ResultScreen> screen;
  };
  struct Candidate {
    Complexity complexity;
    Input* input = nullptr;
    Result* result = nullptr;
    /// An experiment for a convolution or a round trip.
    std::variant<TransformSpec, Experiment> work;
  };

  void add_candidates(Input& input, Result& result, int extra_complexity);
  const ResultScreen& screen_of(Result& result) const;
  bool passes_screen(const Candidate& candidate) const;
  [[nodiscard]] Interpretation interpretation_of(const Candidate& candidate) const;

  Experiment stated_;
  Array kernel_;
  NumberFormat format_;
  double inexactness_;
  std::deque<Input> inputs_;
  std::deque<Result> results_;
  std::vector<Candidate> candidates_;
  std::vector<Experiment> offered_;
};

}  // namespace fftscope
