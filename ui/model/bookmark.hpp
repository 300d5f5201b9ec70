#pragma once

#include <QDir>

#include "ui/model/document_state.hpp"

namespace fftscope::ui {

/// Enough to open what is on the screen again. It names the data, and does not hold it.
struct Bookmark {
  /// Throws InputError if the data is in no file.
  static Bookmark of(const DocumentState& state);

  /// Loads the data. Throws InputError.
  [[nodiscard]] DocumentState restore() const;

  std::string caption;
  WindowMode mode = WindowMode::view;
  /// The example that it starts from, if any.
  std::string example;
  /// What is viewed, or the captures and the files among the sides.
  std::vector<std::string> sources;
  Experiment experiment;
  /// The input and the kernel come with a capture, so their names are only labels.
  bool operandsAreStored = false;
  /// For each side, its engine, or an empty name for one of the captures' runs or of the files.
  std::vector<std::string> engines;
  /// For each side that is no engine, its title, by which it finds its place again.
  std::vector<std::string> titles;
  std::optional<int> executions;
  std::vector<CauseKind> accepted;
  /// The user's own result in a higher precision, or a folder of them.
  std::string givenReference;
  /// If the sources are folders of dumps, the one that is shown.
  std::string step;
  ViewSpec view;
  /// As Viewing::result.
  std::size_t reference = 0;
  Display display;
};

enum class FolderNames { hidden, kept };

/// Paths in the text are relative to `folder`, so that a talk and its data can move together.
std::string bookmarksToJson(const std::vector<Bookmark>& bookmarks, const QDir& folder,
                            FolderNames names = FolderNames::hidden);
/// Throws InputError, which calls the text `name`.
std::vector<Bookmark> bookmarksFromJson(std::string_view text, const QDir& folder, const std::string& name);

}  // namespace fftscope::ui
