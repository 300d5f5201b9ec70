#include "ui/model/opening.hpp"

#include <QRegularExpression>

#include "core/analysis/requests.hpp"
#include "core/array/spectrum.hpp"
#include "core/experiment/kernels.hpp"
#include "core/io/load.hpp"
#include "core/io/overwriting.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

bool namesImaginaryPartOf(const std::string& real, const std::string& other) {
  static const QRegularExpression word("real|(?<![a-z])re(?![a-z])");
  const QString name = qs(real).toLower();
  for (const auto& match : word.globalMatch(name, name.lastIndexOf('/') + 1)) {
    for (const char* replacement : {"im", "imag", "imaginary"}) {
      if (QString(name).replace(match.capturedStart(), match.capturedLength(), replacement) ==
          qs(other).toLower())
        return true;
    }
  }
  return false;
}

bool isRecorded(const Side& side) {
  const Run* run = std::get_if<Run>(&side);
  return run != nullptr && run->origin != Run::Origin::file;
}

Opening loadInput(const Wish& wish, const std::string& source, const Glimpse& glimpse) {
  Opening opening{.request = {wish.experiment}};
  Experiment& experiment = opening.request.experiment;
  if (lower_case(source).ends_with(".json")) {
    experiment = experiment_from_json(InputFile(source).text());
  } else {
    experiment.input = source;
  }
  const Array input = load_array(experiment.input);
  glimpse(input);
  const bool saysKspace =
      input.meaning().domain == Domain::frequency && input.meaning().centered && input.is_complex();
  if (!wish.literal && experiment.input == source && (saysKspace || looks_like_centered_kspace(input))) {
    experiment.operation = Operation::ifft;
    experiment.centered = true;
    opening.arrangement = Arrangement::explore;
    opening.caption =
        saysKspace
            ? "This file holds centred k-space, so it is shown beside its image."
            : "This complex data peaks near its middle, so it is shown as centred k-space beside its image.";
    opening.offer = {"Treat it as an image", {{source}, wish.experiment, true, wish.engines}};
  }
  for (const std::string& warning : input.meaning().warnings)
    opening.caption += (opening.caption.empty() ? "" : " ") + warning;
  opening.request.operands = {input, load_kernel(experiment)};
  add_engines(opening.request, wish.engines);
  return opening;
}

}  // namespace

std::vector<std::string> withPartsJoined(const std::vector<std::string>& sources) {
  std::vector<std::string> joined;
  for (const std::string& source : sources) {
    const auto imaginary = std::ranges::find_if(
        sources, [&](const std::string& other) { return namesImaginaryPartOf(source, other); });
    if (imaginary != sources.end()) {
      joined.push_back(with_item(source, "imag=" + *imaginary));
    } else if (std::ranges::none_of(
                   sources, [&](const std::string& real) { return namesImaginaryPartOf(real, source); })) {
      joined.push_back(source);
    }
  }
  return joined;
}

Opening load(const Wish& wish, const Glimpse& glimpse) {
  const std::vector<std::string> sources = wish.literal ? wish.sources : withPartsJoined(wish.sources);
  Opening opening;
  std::vector<std::string> captures;
  std::ranges::copy_if(sources, std::back_inserter(captures), is_capture);
  if (sources.size() == 1 && captures.empty()) {
    opening = loadInput(wish, sources.front(), glimpse);
  } else {
    Experiment experiment = wish.experiment;
    if (!wish.literal) experiment.operation = Operation::unknown;
    opening.request = compare_request(sources, experiment);
    opening.operandsAreStored = !captures.empty();
    if (opening.request.sides.size() == 1 && !opening.request.operands.input.empty())
      opening.request.sides.insert(opening.request.sides.begin(),
                                   judgesFiles(opening.request) ? "reference" : "fftw");
  }
  if (sources.size() == 1 && wish.sources.size() == 2) {
    opening.caption = "By their names, these two files are the real and imaginary parts of one array.";
    opening.offer = {"Compare them instead", {wish.sources, {.operation = Operation::unknown}, true}};
  }
  opening.request.executions = wish.executions;
  opening.request.accepted = wish.accepted;
  opening.captures = captures;
  std::vector<std::string> names(sources.size());
  std::ranges::transform(sources, names.begin(), short_name);
  opening.title = listed(names);
  return opening;
}

Opening reloaded(Opening opening) {
  Request& request = opening.request;
  if (!opening.captures.empty()) return load({opening.captures}, [](const Array& /*array*/) {});
  if (!opening.operandsAreStored && !request.operands.input.empty())
    request.operands = load_operands(request.experiment);
  for (Side& side : request.sides) {
    if (Run* run = std::get_if<Run>(&side); run != nullptr && run->origin == Run::Origin::file)
      *run = file_run(run->engine, load_array(run->engine));
  }
  return opening;
}

void dropOutdatedRuns(Opening& next, const Request& before) {
  Request& request = next.request;
  const bool same = request.experiment == before.experiment &&
                    request.operands.input.storage() == before.operands.input.storage();
  if (same || std::ranges::none_of(request.sides, isRecorded)) return;
  std::erase_if(request.sides, isRecorded);
  if (request.sides.empty()) request.sides.emplace_back("fftw");
  if (request.sides.size() == 1) request.sides.emplace_back("reference");
  request.obstacle.clear();
  request.notes.clear();
  next.captures.clear();
  next.caption =
      "The recorded run belongs to the earlier settings, so live engines took its place. Ctrl+Z brings it "
      "back.";
}

bool judgesFiles(const Request& request) {
  return std::ranges::any_of(
      request.sides, [](const Side& side) { return std::holds_alternative<Run>(side) && !isRecorded(side); });
}

QString openChoiceLabel(const Request& request) {
  return judgesFiles(request) ? QObject::tr("Inferred") : QObject::tr("Default");
}

std::vector<std::string> sourcesOf(const Opening& opening) {
  const Request& request = opening.request;
  std::vector<std::string> sources = opening.captures;
  if (!opening.operandsAreStored && !request.operands.input.empty()) {
    sources.push_back(request.experiment.input);
    if (!request.operands.kernel.empty()) sources.push_back(request.experiment.kernel);
  }
  // A capture can hold files too, whose names are only labels.
  for (const Side& side : request.sides) {
    const Run* run = std::get_if<Run>(&side);
    if (run != nullptr && run->origin == Run::Origin::file && opening.captures.empty())
      sources.push_back(run->engine);
  }
  return sources;
}

void stampFiles(Opening& opening) {
  opening.stamps.clear();
  for (const std::string& source : sourcesOf(opening)) {
    for (const std::string& file : files_behind(source)) {
      if (const FileStamp stamp = stamp_when_read(file); stamp != FileStamp()) opening.stamps[file] = stamp;
    }
  }
}

}  // namespace fftscope::ui
