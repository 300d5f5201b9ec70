#include "ui/model/bookmark.hpp"

#include "core/io/load.hpp"
#include "ui/model/examples.hpp"
#include "ui/model/modes.hpp"

namespace fftscope::ui {
namespace {

/// The runs that were loaded, in the places that the engines leave for them.
std::vector<Side> sidesOf(const Bookmark& bookmark, std::vector<Side> loaded) {
  std::erase_if(loaded, is_live);
  std::vector<Side> sides;
  for (const std::string& engine : bookmark.engines) {
    if (!engine.empty()) sides.emplace_back(engine);
    if (!engine.empty() || loaded.empty()) continue;
    const std::string title = sides.size() < bookmark.titles.size() ? bookmark.titles[sides.size()] : "";
    auto run = std::ranges::find(loaded, title, [](const Side& side) { return std::get<Run>(side).title(); });
    if (run == loaded.end()) run = loaded.begin();
    sides.push_back(*run);
    loaded.erase(run);
  }
  return sides;
}

Opening loadedData(const Bookmark& bookmark) {
  if (!bookmark.example.empty()) return loadExample(exampleNamed(bookmark.example));
  if (!bookmark.step.empty()) {
    Opening opening;
    openSeries(
        opening,
        {given_sources(bookmark.sources), bookmark.experiment, {bookmark.givenReference}, bookmark.accepted},
        bookmark.step);
    return opening;
  }
  if (bookmark.sources.empty())
    return load({{bookmark.experiment.input}, bookmark.experiment, true, {"fftw"}});
  return bookmark.mode == WindowMode::view && bookmark.sources.size() == 1
             ? load({bookmark.sources})
             : loadSides(bookmark.sources, bookmark.experiment, bookmark.givenReference);
}

}  // namespace

Bookmark Bookmark::of(const Opening& opening) {
  const Request& request = opening.request;
  Bookmark bookmark{.mode = opening.mode,
                    .example = opening.example,
                    .sources = opening.captures,
                    .experiment = request.experiment,
                    .operandsAreStored = opening.operandsAreStored,
                    .executions = request.executions,
                    .accepted = request.accepted,
                    .givenReference = request.reference.source,
                    .view = opening.viewing.spec,
                    .reference = opening.viewing.result,
                    .display = *opening.display};
  for (const Side& side : request.sides) {
    const Run* run = std::get_if<Run>(&side);
    bookmark.engines.push_back(run == nullptr ? std::get<std::string>(side) : "");
    bookmark.titles.push_back(run == nullptr ? "" : run->title());
    if (run != nullptr && opening.files.contains(run->engine)) bookmark.sources.push_back(run->engine);
  }
  if (opening.mode == WindowMode::view && opening.example.empty() && opening.captures.empty()) {
    bookmark.sources = {opening.viewing.source};
    bookmark.engines.clear();
  }
  if (const SeriesPtr& series = opening.series; series && opening.mode != WindowMode::view) {
    std::tie(bookmark.sources, bookmark.givenReference, bookmark.experiment) =
        std::tuple(series->request->sources(), series->request->reference.name, series->request->stated);
    bookmark.step = series->timeline.steps[opening.step].name;
    bookmark.engines.clear();
  }
  const bool lacksInput = opening.operandsAreStored && opening.captures.empty() && opening.example.empty() &&
                          bookmark.step.empty();
  if (opening.viewing.source.empty() || opening.viewing.source == "-" || lacksInput)
    throw InputError("This data is in no file of its own: export it, and open that.");
  return bookmark;
}

Opening Bookmark::restore() const {
  Opening opening = loadedData(*this);
  if (!engines.empty() && (mode != WindowMode::view || !opening.request.sides.empty())) {
    if (opening.request.sides.empty()) switchMode(opening, WindowMode::experiment);
    const Request before = opening.request;
    Request& request = opening.request;
    request.sides = sidesOf(*this, request.sides);
    request.executions = executions;
    request.accepted = accepted;
    request.experiment = experiment;
    if (!opening.operandsAreStored && experiment.kernel != before.experiment.kernel)
      request.operands.kernel = load_kernel(experiment);
    dropOutdatedRuns(opening, before);
  }
  if (opening.request.sides.empty() && mode != WindowMode::view)
    throw InputError("This view of the talk has no sides to compare.");
  opening.viewing.result = reference;
  followRequest(opening);
  if (!opening.viewing.data.empty()) {
    check_view(view, opening.viewing.data.shape());
    static_cast<FirstView&>(opening.viewing) = {view};
    if (mode == WindowMode::experiment && !opening.compares && !opening.request.operands.input.empty())
      opening.request.operands.input = dataWithRoles(opening.viewing);
  }
  opening.mode = mode;
  opening.caption = caption;
  opening.offer.reset();
  opening.display = std::make_shared<Display>(display);
  return opening;
}

}  // namespace fftscope::ui
