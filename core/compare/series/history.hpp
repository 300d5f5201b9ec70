#pragma once

#include <deque>

#include "core/compare/series/timeline.hpp"

namespace fftscope {

/// Follows each quantity's difference through a series. Rounding grows smoothly, so once a difference has
/// been steady, a jump is a bug. docs/verdict.md gives the figures.
class HistoryKeeper {
 public:
  /// The steps must have been measured, and must outlive this.
  explicit HistoryKeeper(const Timeline& timeline);

  /// For a whole step, once every whole one before it has been noted.
  [[nodiscard]] History before(std::size_t place) const;
  /// Takes in a step whose verdict is settled.
  void note(std::size_t place);
  /// Whether this step's quantity was a mismatch at its previous step.
  [[nodiscard]] bool follows_a_mismatch(std::size_t place) const;

 private:
  /// The latest steps that were no mismatch, the newest last.
  using Recent = std::deque<const Separation*>;

  struct Quantity {
    Recent recent;
    std::size_t last = 0;
    bool has_failed = false;
  };

  const std::vector<StepResult>& steps_;
  /// For each step, the next one of its quantity, if there is one.
  std::vector<const Separation*> next_;
  std::map<std::string, Quantity> quantities_;
  /// Of all quantities together.
  Recent recent_;
  /// The latest step whose sudden rise was not proved to be a bug. What depends on it may rise too.
  std::optional<std::size_t> last_open_rise_;
};

}  // namespace fftscope
