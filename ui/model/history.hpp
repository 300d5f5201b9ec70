#pragma once

#include "ui/model/opening.hpp"

namespace fftscope::ui {

/// The openings that undo and redo lead to. Each holds on to its arrays, so old ones are let go, but never
/// the last one with the user's own data.
class History {
 public:
  void remember(const Opening& left, const Opening& next);
  void forgetLast() {
    if (!past_.empty()) past_.pop_back();
  }
  [[nodiscard]] bool canUndo() const { return !past_.empty(); }
  /// Each returns the opening to go to, if there is one.
  std::optional<Opening> undo(const Opening& current) { return step(past_, future_, current); }
  std::optional<Opening> redo(const Opening& current) { return step(future_, past_, current); }

 private:
  static std::optional<Opening> step(std::vector<Opening>& from, std::vector<Opening>& to,
                                     const Opening& current);

  std::vector<Opening> past_;
  std::vector<Opening> future_;
};

}  // namespace fftscope::ui
