#include "ui/model/file_watch.hpp"

#include "core/compare/request_loading.hpp"
#include "core/formats/load.hpp"
#include "core/formats/overwriting.hpp"
#include "core/system/throwaway_folder.hpp"
#include "ui/model/modes.hpp"

namespace fftscope::ui {

std::vector<std::string> sourcesOf(const DocumentState& state) {
  const ArrayRequest& request = state.request;
  std::vector<std::string> sources = state.captures;
  if (!state.operandsAreStored && !request.operands.input.empty()) {
    sources.push_back(request.experiment.input);
    if (!request.operands.kernel.empty()) sources.push_back(request.experiment.kernel);
    std::ranges::copy(step_sources(request.experiment), std::back_inserter(sources));
  }
  if (state.series) {
    std::ranges::copy(state.series->request->sources(), std::back_inserter(sources));
    sources.push_back(state.series->request->reference.name);
  }
  if (!request.reference.source.empty()) sources.push_back(request.reference.source);
  if (request.sides.empty() && !state.viewing.source.empty()) sources.push_back(state.viewing.source);
  for (const Side& side : request.sides) {
    if (const Run* run = std::get_if<Run>(&side); run != nullptr && state.files.contains(run->engine))
      sources.push_back(run->engine);
  }
  return sources;
}

bool isThrowaway(const std::string& source) { return original_of(source) != source; }

void stampFiles(DocumentState& state) {
  const std::map<std::string, FileStamp> earlier = std::exchange(state.stamps, {});
  if (state.series && state.series->kind == Comparison::Kind::folders)
    return;  // Its folders are watched as a whole.
  for (const std::string& source : sourcesOf(state)) {
    for (const std::string& file : files_behind(source)) {
      const FileStamp stamp = earlier.contains(file) ? earlier.at(file) : stamp_when_read(file);
      if (stamp != FileStamp()) state.stamps[file] = stamp;
    }
  }
}

DocumentState reloaded(DocumentState state) {
  state.stamps.clear();
  if (const SeriesPtr series = state.series) {
    openSeries(state, *series->request,
               state.step == series->timeline.deciding ? "" : series->timeline.steps[state.step].name);
    return state;
  }
  ArrayRequest& request = state.request;
  if (request.sides.empty()) view(state.viewing, state.viewing.source, load_array(state.viewing.source));
  if (!state.captures.empty()) {
    ArrayRequest stored = load_arrays({given_sources(state.captures)});
    // Engines and files that the user has set against the captures stay. Runs that they put aside stay away.
    std::vector<Side> sides;
    for (const Side& side : request.sides) {
      const Run* run = std::get_if<Run>(&side);
      const auto same = std::ranges::find_if(stored.sides, [&](const Side& other) {
        return run != nullptr && std::get<Run>(other).engine == run->engine;
      });
      if (run == nullptr || state.files.contains(run->engine)) {
        sides.push_back(side);
      } else if (!stored.sides.empty()) {
        const auto taken = same != stored.sides.end() ? same : stored.sides.begin();
        sides.push_back(*taken);
        stored.sides.erase(taken);
      }
    }
    std::tie(request.experiment, request.operands, request.obstacle, request.left_out, request.sides) =
        std::tie(stored.experiment, stored.operands, stored.obstacle, stored.left_out, sides);
  }
  if (!state.operandsAreStored && !request.operands.input.empty())
    request.operands = load_operands(request.experiment);
  request.reference = load_reference(request.reference.source);
  for (Side& side : request.sides) {
    if (Run* run = std::get_if<Run>(&side); run != nullptr && state.files.contains(run->engine))
      *run = file_run(run->engine, load_array(run->engine));
  }
  return state;
}

}  // namespace fftscope::ui
