#pragma once

#include <deque>
#include <map>

#include "core/series/timeline.hpp"

namespace fftscope {

/// Follows each quantity's difference through a series, and tells how each step came by its own. Rounding
/// grows smoothly, and a bug is a jump. docs/verdict.md gives the rules and their reasons.
class Precedents {
 public:
  /// The steps must have been measured, and must outlive this.
  explicit Precedents(const Timeline& timeline);

  /// For a whole step, once every whole one before it has been noted.
  [[nodiscard]] Precedent of(std::size_t place) const;
  /// Takes in a step whose verdict is settled, with the doubt that is left of it.
  void note(std::size_t place, Doubt doubt);

 private:
  /// The latest steps that were no mismatch, the newest last.
  using Recent = std::deque<const Separation*>;
  struct Quantity {
    Recent recent;
    std::size_t last = 0;
    bool has_failed = false;
    /// It has jumped as a correct program can, and so may do it again.
    bool has_flipped = false;
  };

  [[nodiscard]] Precedent of_first(const Separation& step) const;
  [[nodiscard]] Course course_of(std::size_t place, const Quantity& quantity) const;
  [[nodiscard]] int allowance(const Recent& before) const;

  const std::vector<StepResult>& steps_;
  /// For each step, the next one of its quantity, if there is one.
  std::vector<const Separation*> next_;
  std::map<std::string, Quantity> quantities_;
  /// Of all quantities together.
  Recent recent_;
  int count_ = 0;
  /// The latest step whose jump may have been a threshold, a logarithm or a quotient at work.
  std::optional<std::size_t> last_flip_;
};

}  // namespace fftscope
