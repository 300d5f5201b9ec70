#pragma once

#include "ui/model/document_state.hpp"

namespace fftscope::ui {

/// The states that undo and redo lead to. Each keeps its arrays in memory, so old ones are dropped, but never
/// the last one with the user's own data.
class History {
 public:
  void remember(const DocumentState& left, const DocumentState& next);
  void forgetLast() {
    if (!past_.empty()) past_.pop_back();
  }
  [[nodiscard]] bool canUndo() const { return !past_.empty(); }
  [[nodiscard]] bool canRedo() const { return !future_.empty(); }
  /// Each returns the state to go to, if there is one.
  std::optional<DocumentState> undo(const DocumentState& current) { return step(past_, future_, current); }
  std::optional<DocumentState> redo(const DocumentState& current) { return step(future_, past_, current); }

 private:
  static std::optional<DocumentState> step(std::vector<DocumentState>& from, std::vector<DocumentState>& to,
                                           const DocumentState& current);

  std::vector<DocumentState> past_;
  std::vector<DocumentState> future_;
};

}  // namespace fftscope::ui
