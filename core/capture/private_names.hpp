#pragma once

#include <functional>
#include <map>

#include "core/capture/capture.hpp"

/// What files that are made to be shared leave out: folders, which are often named after a user or a patient,
/// the names of users and hosts, and programs' arguments.
namespace fftscope {

/// Removes the private parts of a comparison's file and machine names from any text. Base names stay. Where
/// two are alike, folder1, folder2 and so on stand for their folders.
class PrivateNames {
 public:
  /// Collects the names in these sources, and in the runs' engines and errors.
  PrivateNames(std::vector<std::string> sources, const std::vector<Run>& runs);

  /// Also removes each name in the form that `spelled` gives it, such as quoted or escaped.
  void add_spelling(const std::function<std::string(std::string_view)>& spelled);
  [[nodiscard]] std::string removed_from(std::string_view text) const;

 private:
  void add_paths(const std::vector<std::string>& paths);

  /// The replacement for each private name. Of two names that start alike, the longer comes first.
  std::map<std::string, std::string, std::greater<>> replacements_;
};

Provenance without_private_names(Provenance provenance);
Capture without_private_names(Capture capture);

/// The base name of the program that a shell command starts.
std::string program_name(std::string_view command);

}  // namespace fftscope
