#pragma once

#include "core/array/error.hpp"
#include "core/compare/comparison.hpp"
#include "core/system/file_changes.hpp"
#include "core/view/first_view.hpp"
#include "ui/model/content.hpp"
#include "ui/model/dump_series.hpp"
#include "ui/model/view_settings.hpp"

namespace fftscope {
namespace ui {

enum class WindowMode { view, compare, experiment };

/// What the user asks to open.
struct OpenRequest {
  /// A lone source is viewed or run, and several are compared.
  std::vector<std::string> sources;
  Experiment experiment;
  /// The experiment is meant as it is, and nothing is to be guessed from the data or the names.
  bool guessesNothing = false;
  std::vector<std::string> engines;
  std::optional<int> executions;
  std::vector<CauseKind> accepted;
  /// A lone source is run, and not only viewed. `guessesNothing` implies this.
  bool runs = false;
  /// The user's own result in a higher precision, or a folder of them. Empty if there is none.
  std::string reference;
};

/// Another reading of what was opened, which is offered above the pictures.
struct Offer {
  std::string label;
  OpenRequest toOpen;
  /// If it is not empty, the user first chooses one more source under this title.
  std::string question;
};

/// An array, and how it becomes pictures.
struct Viewing : FirstView {
  std::string source;
  Array data;
  /// Its index among a comparison's results. The others are measured against it.
  std::size_t result = 0;
};

/// How a document is being shown. Undo leaves it alone.
struct Display {
  Content content;
  ViewSettings viewSettings;
};

/// Something that is loaded, and ready to be viewed or compared. Each step of undo is one of these.
struct DocumentState {
  WindowMode mode = WindowMode::experiment;
  /// It has no sides if the data has only been viewed.
  ArrayRequest request;
  /// The request belongs to the mode Compare, and not to Experiment. View keeps the request of either.
  bool compares = false;
  /// The state of the other of those two modes, as it was left.
  std::shared_ptr<const DocumentState> parked;
  /// The folders of dumps, if the request is one of their steps, and that step's place.
  SeriesPtr series;
  std::size_t step = 0;
  /// If there is a request, this is its input or one of its results.
  Viewing viewing;
  /// Shared by all steps of the history until something else is opened, so it also identifies the document.
  std::shared_ptr<Display> display = std::make_shared<Display>();
  std::string title;
  std::string caption;
  /// The name of the example that it stems from. Empty for the user's own data.
  std::string example;
  /// Where its recorded runs came from.
  std::vector<std::string> captures;
  /// The sides that were read from files of their own. A capture can hold files too, whose names are labels.
  std::set<std::string> files;
  /// The input and the kernel came with a capture, so their names are only labels.
  bool operandsAreStored = false;
  /// The engines for an experiment that is begun from another mode. Empty means the default ones.
  std::vector<std::string> engines;
  std::optional<Offer> offer;
  /// The steps that are switched off, by their places among all steps.
  std::map<std::size_t, ExperimentStep> stepsOff;
  /// How each of its files was when it was read.
  std::map<std::string, FileStamp> stamps;
};

/// Is given an array to look at while the rest is loading, and whether that is only a part of a large file.
using ShowEarly = std::function<void(const Array&, bool isPart)>;

/// Throws InputError, or one of its kinds that ask for more.
DocumentState load(const OpenRequest& toOpen, const ShowEarly& showEarly = {});

/// Loads results and captures as sides, even if there is only one.
DocumentState loadSides(const std::vector<std::string>& sources, const Experiment& experiment,
                        const std::string& reference = {});

/// Makes this file the input. The transformed axes stay only if they mean in it what they did before.
void setInput(DocumentState& state, const std::string& source);

/// Judges the results by this file, or the series by this folder, in place of any input. Empty takes it away.
void setReference(DocumentState& state, const std::string& source);

/// If the experiment has changed, replaces the recorded runs by live engines, since they no longer apply.
void dropOutdatedRuns(DocumentState& next, const ArrayRequest& before);

/// The request, set to keep every array that the window can show.
ArrayRequest keepingAllStages(ArrayRequest request);

/// Whether a side is a file, so that what the experiment leaves open is inferred from it.
bool judgesFiles(const ArrayRequest& request);
/// What a form calls a choice that is left open.
QString openChoiceLabel(const ArrayRequest& request);

/// Sources with each pair such as a_re.tiff and a_im.tiff made into one.
std::vector<std::string> withPartsJoined(const std::vector<std::string>& sources);

}  // namespace ui

template <>
struct Names<ui::WindowMode> {
  static constexpr std::string_view noun = "mode of the window";
  static constexpr auto values = name_list("view", "compare", "experiment");
};

}  // namespace fftscope
