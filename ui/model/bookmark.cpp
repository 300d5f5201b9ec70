#include "ui/model/bookmark.hpp"

#include "core/formats/load.hpp"
#include "ui/model/examples.hpp"
#include "ui/model/file_watch.hpp"
#include "ui/model/hidden_folders.hpp"
#include "ui/model/modes.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

/// The bookmark's engines and the loaded runs, in the order that they had when it was made.
std::vector<Side> sidesOf(const Bookmark& bookmark, std::vector<Side> loaded) {
  std::erase_if(loaded, is_live);
  std::vector<Side> sides;
  for (const std::string& engine : bookmark.engines) {
    if (!engine.empty()) {
      sides.emplace_back(engine);
      continue;
    }
    if (loaded.empty()) continue;
    const std::string title = sides.size() < bookmark.titles.size() ? bookmark.titles[sides.size()] : "";
    auto run = std::ranges::find_if(loaded, [&](const Side& side) {
      const std::string own = std::get<Run>(side).title();
      return title == own || qs(title) == digestOf(qs(own));
    });
    if (run == loaded.end()) run = loaded.begin();
    sides.push_back(*run);
    loaded.erase(run);
  }
  return sides;
}

DocumentState loadedData(const Bookmark& bookmark) {
  if (!bookmark.example.empty()) return loadExample(exampleNamed(bookmark.example));
  if (!bookmark.step.empty()) {
    DocumentState state;
    openSeries(
        state,
        {given_sources(bookmark.sources), bookmark.experiment, {bookmark.givenReference}, bookmark.accepted},
        bookmark.step);
    return state;
  }
  if (bookmark.sources.empty())
    return load({{bookmark.experiment.input}, bookmark.experiment, true, {"fftw"}});
  return bookmark.mode == WindowMode::view && bookmark.sources.size() == 1
             ? load({bookmark.sources})
             : loadSides(bookmark.sources, bookmark.experiment, bookmark.givenReference);
}

}  // namespace

Bookmark Bookmark::of(const DocumentState& state) {
  const ArrayRequest& request = state.request;
  Bookmark bookmark{.mode = state.mode,
                    .example = state.example,
                    .sources = state.captures,
                    .experiment = request.experiment,
                    .operandsAreStored = state.operandsAreStored,
                    .executions = request.executions,
                    .accepted = request.accepted,
                    .givenReference = request.reference.source,
                    .view = state.viewing.spec,
                    .reference = state.viewing.result,
                    .display = *state.display};
  for (const Side& side : request.sides) {
    const Run* run = std::get_if<Run>(&side);
    bookmark.engines.push_back(run == nullptr ? std::get<std::string>(side) : "");
    bookmark.titles.push_back(run == nullptr ? "" : run->title());
    if (run != nullptr && state.files.contains(run->engine)) bookmark.sources.push_back(run->engine);
  }
  if (state.mode == WindowMode::view && state.example.empty() && state.captures.empty()) {
    bookmark.sources = {state.viewing.source};
    bookmark.engines.clear();
  }
  if (const SeriesPtr& series = state.series; series && state.mode != WindowMode::view) {
    bookmark.sources = series->request->sources();
    bookmark.givenReference = series->request->reference.name;
    bookmark.experiment = series->request->stated;
    bookmark.step = series->timeline.steps[state.step].name;
    bookmark.engines.clear();
  }
  const bool lacksInput =
      state.operandsAreStored && state.captures.empty() && state.example.empty() && bookmark.step.empty();
  if (state.viewing.source.empty() || state.viewing.source == "-" || lacksInput ||
      (state.mode != WindowMode::view && bookmark.sources.empty() && state.example.empty() &&
       !std::ranges::all_of(request.sides, is_live)))
    throw InputError("A slide needs its data in files. Save this with File ▸ Export, and open that.");
  if (std::ranges::any_of(sourcesOf(state), isThrowaway))
    throw InputError(
        state.series
            ? "A slide needs its data in a file: first press Save… beside Run."
            : "A slide needs its data in a file. Save what you pasted with File ▸ Export, and open that.");
  return bookmark;
}

DocumentState Bookmark::restore() const {
  DocumentState state = loadedData(*this);
  if (!engines.empty() && (mode != WindowMode::view || !state.request.sides.empty())) {
    if (state.request.sides.empty()) switchMode(state, WindowMode::experiment);
    const ArrayRequest before = state.request;
    ArrayRequest& request = state.request;
    request.sides = sidesOf(*this, request.sides);
    request.executions = executions;
    request.accepted = accepted;
    request.experiment = experiment;
    // A talk has only the base names of a capture's operands.
    for (const auto label : {&Experiment::input, &Experiment::kernel}) {
      if (operandsAreStored && experiment.*label == short_name(before.experiment.*label))
        request.experiment.*label = before.experiment.*label;
    }
    if (!state.operandsAreStored && experiment.kernel != before.experiment.kernel)
      request.operands.kernel = load_kernel(experiment);
    for (ExperimentStep& own : request.experiment.steps) {
      for (const std::string& label : step_sources(before.experiment)) {
        if (operandsAreStored && own.operand == short_name(label) &&
            !request.operands.of_steps.contains(own.operand))
          own.operand = label;
      }
    }
    if (!state.operandsAreStored) load_step_operands(experiment, request.operands);
    dropOutdatedRuns(state, before);
  }
  if (state.request.sides.empty() && mode != WindowMode::view)
    throw InputError("This view of the talk has no sides to compare.");
  state.viewing.result = reference;
  followRequest(state);
  if (!state.viewing.data.empty()) {
    check_view(view, state.viewing.data.shape());
    static_cast<FirstView&>(state.viewing) = {view};
    if (mode == WindowMode::experiment && !state.compares && !state.request.operands.input.empty())
      state.request.operands.input = dataWithRoles(state.viewing);
  }
  state.mode = mode;
  state.caption = caption;
  state.offer.reset();
  state.display = std::make_shared<Display>(display);
  return state;
}

}  // namespace fftscope::ui
