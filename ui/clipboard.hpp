#pragma once

#include "core/system/throwaway_folder.hpp"
#include "ui/model/workspace.hpp"
#include "ui/opener.hpp"

namespace fftscope::ui {

/// Pictures and arrays, to and from other programs.
class Clipboard {
 public:
  /// The picture under the pointer, and its values as text if they are few.
  static void copy(Workspace& workspace, const QImage& picture);
  /// Opens files, a picture or a table of numbers. Throws InputError.
  void paste(Opener& opener);

 private:
  /// A new path in a folder that goes when the window does. Throws InputError.
  std::string freshPath(std::string_view extension);

  std::optional<ThrowawayFolder> folder_;
  int pasted_ = 0;
};

}  // namespace fftscope::ui
