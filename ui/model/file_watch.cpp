#include "ui/model/file_watch.hpp"

#include "core/analysis/requests.hpp"
#include "core/io/load.hpp"
#include "core/io/overwriting.hpp"
#include "ui/model/modes.hpp"

namespace fftscope::ui {

std::vector<std::string> sourcesOf(const Opening& opening) {
  const Request& request = opening.request;
  std::vector<std::string> sources = opening.captures;
  if (!opening.operandsAreStored && !request.operands.input.empty()) {
    sources.push_back(request.experiment.input);
    if (!request.operands.kernel.empty()) sources.push_back(request.experiment.kernel);
  }
  if (opening.series) {
    std::ranges::copy(opening.series->request->sources(), std::back_inserter(sources));
    sources.push_back(opening.series->request->reference.name);
  }
  if (!request.reference.source.empty()) sources.push_back(request.reference.source);
  if (request.sides.empty() && !opening.viewing.source.empty()) sources.push_back(opening.viewing.source);
  for (const Side& side : request.sides) {
    if (const Run* run = std::get_if<Run>(&side); run != nullptr && opening.files.contains(run->engine))
      sources.push_back(run->engine);
  }
  return sources;
}

void stampFiles(Opening& opening) {
  const std::map<std::string, FileStamp> earlier = std::exchange(opening.stamps, {});
  if (opening.series && opening.series->kind == Study::Kind::folders)
    return;  // Its folders are watched as a whole.
  for (const std::string& source : sourcesOf(opening)) {
    for (const std::string& file : files_behind(source)) {
      const FileStamp stamp = earlier.contains(file) ? earlier.at(file) : stamp_when_read(file);
      if (stamp != FileStamp()) opening.stamps[file] = stamp;
    }
  }
}

Opening reloaded(Opening opening) {
  opening.stamps.clear();
  if (const SeriesPtr series = opening.series) {
    openSeries(opening, *series->request,
               opening.step == series->timeline.deciding ? "" : series->timeline.steps[opening.step].name);
    return opening;
  }
  Request& request = opening.request;
  if (request.sides.empty())
    view(opening.viewing, opening.viewing.source, load_array(opening.viewing.source));
  if (!opening.captures.empty()) {
    Request stored = load_arrays({given_sources(opening.captures)});
    // Engines and files that the user has set against the captures stay. Runs that they put aside stay away.
    std::vector<Side> sides;
    for (const Side& side : request.sides) {
      const Run* run = std::get_if<Run>(&side);
      const auto same = std::ranges::find_if(stored.sides, [&](const Side& other) {
        return run != nullptr && std::get<Run>(other).engine == run->engine;
      });
      if (run == nullptr || opening.files.contains(run->engine)) {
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
  if (!opening.operandsAreStored && !request.operands.input.empty())
    request.operands = load_operands(request.experiment);
  request.reference = load_reference(request.reference.source);
  for (Side& side : request.sides) {
    if (Run* run = std::get_if<Run>(&side); run != nullptr && opening.files.contains(run->engine))
      *run = file_run(run->engine, load_array(run->engine));
  }
  return opening;
}

}  // namespace fftscope::ui
