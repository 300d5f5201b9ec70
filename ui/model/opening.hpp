#pragma once

#include <QString>

#include "core/analysis/study.hpp"
#include "core/array/error.hpp"
#include "core/io/file_changes.hpp"
#include "core/render/scene.hpp"

namespace fftscope::ui {

enum class Arrangement {
  /// A, B and their difference.
  compare,
  /// k-space beside its image.
  explore
};

/// What the user asks to open.
struct Wish {
  /// One is run, and more are compared.
  std::vector<std::string> sources;
  Experiment experiment;
  /// The experiment is meant as it is, and nothing is to be guessed from the data or the names.
  bool literal = false;
  std::vector<std::string> engines;
  int executions = 2;
  std::vector<CauseKind> accepted;
};

/// Another reading of what was opened, which the banner offers.
struct Offer {
  std::string label;
  Wish wish;
};

/// Something loaded and ready to be studied.
struct Opening {
  Request request;
  std::string title;
  std::string caption;
  /// Where its recorded runs came from.
  std::vector<std::string> captures;
  /// The input and the kernel came with a capture, so their names are only labels.
  bool operandsAreStored = false;
  std::optional<Stage> stage;
  Arrangement arrangement = Arrangement::compare;
  /// The only one to show at first.
  std::optional<Component> component;
  std::optional<Offer> offer;
  /// How each of its files was when it was read.
  std::map<std::string, FileStamp> stamps;
};

/// Is given an array to look at while the rest is loading.
using Glimpse = std::function<void(const Array&)>;

/// Joins real and imaginary files, and takes complex data that peaks in its middle for k-space.
Opening load(const Wish& wish, const Glimpse& glimpse);

/// `opening` with everything that came from a file read again.
Opening reloaded(Opening opening);

/// A recorded run says nothing about another experiment, so if that has changed, live engines take its place.
void dropOutdatedRuns(Opening& next, const Request& before);

/// Whether a side is a file, so that what the experiment leaves open is inferred from it.
bool judgesFiles(const Request& request);
/// What a form calls a choice that is left open.
QString openChoiceLabel(const Request& request);

/// The sources that `reloaded` reads.
std::vector<std::string> sourcesOf(const Opening& opening);
/// Fills in the stamps of an opening whose files have just been read.
void stampFiles(Opening& opening);

/// Sources with each pair such as a_re.tiff and a_im.tiff made into one.
std::vector<std::string> withPartsJoined(const std::vector<std::string>& sources);

}  // namespace fftscope::ui
