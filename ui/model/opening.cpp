#include "ui/model/opening.hpp"

#include <QRegularExpression>

#include "core/analysis/compare.hpp"
#include "core/analysis/requests.hpp"
#include "core/engine/engine_name.hpp"
#include "core/experiment/kernels.hpp"
#include "core/io/load.hpp"
#include "ui/model/modes.hpp"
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

Opening loadInput(const OpenRequest& toOpen, const std::string& source, const ShowEarly& showEarly) {
  const bool isExperiment = lower_case(source).ends_with(".json");
  Experiment experiment = isExperiment ? experiment_from_json(InputFile(source).text()) : toOpen.experiment;
  if (!isExperiment) experiment.input = source;
  if (const Array part = showEarly ? load_first_slab(experiment.input) : Array(); !part.empty())
    showEarly(part, true);
  const Array input = load_array(experiment.input);
  Opening opening{.mode = WindowMode::view};
  view(opening.viewing, experiment.input, input);
  for (const std::string& warning : input.meaning().warnings)
    opening.caption += (opening.caption.empty() ? "" : " ") + warning;
  if (input.empty() && !toOpen.guessesNothing)
    throw InputError(source + " has no elements, so there is nothing to see.");
  if (!isExperiment && !toOpen.guessesNothing && !toOpen.runs) return opening;

  if (showEarly) showEarly(input, false);
  if (!isExperiment && !toOpen.guessesNothing && opening.viewing.spec.domain == Domain::frequency) {
    experiment = experimentFor(opening.viewing, experiment);
    opening.display->content.arrangement = Arrangement::explore;
    opening.caption = "This data is taken for k-space, and shown beside its image. " + opening.caption;
    opening.offer = {"Treat it as an image", {{source}, toOpen.experiment, true, toOpen.engines}};
  }
  opening.mode = WindowMode::experiment;
  opening.request = {experiment, {input, load_kernel(experiment)}};
  add_engines(opening.request, toOpen.engines);
  return opening;
}

/// Among three or more results, the only one in float64 may well be meant as the reference.
void offerReference(Opening& opening, OpenRequest toOpen) {
  const std::vector<Result> results = resultsOf(opening.request);
  const auto isPrecise = [](const Result& result) { return stored_format(result.values) == float64_format; };
  if (results.size() < 3 || results.size() != toOpen.sources.size() || !opening.captures.empty() ||
      !opening.request.operands.input.empty() || std::ranges::count_if(results, isPrecise) != 1)
    return;
  const auto precise = toOpen.sources.begin() + (std::ranges::find_if(results, isPrecise) - results.begin());
  toOpen.reference = *precise;
  toOpen.sources.erase(precise);
  opening.caption = short_name(toOpen.reference) +
                    " is the only one in float64, so it can tell which of the others is wrong.";
  opening.offer = {"Use it as the reference", toOpen};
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

Opening loadSides(const std::vector<std::string>& sources, const Experiment& experiment,
                  const std::string& reference) {
  Opening opening{.request = load_arrays({given_sources(sources), experiment, {reference}})};
  Request& request = opening.request;

  std::vector<std::string> names;
  for (const std::string& source : sources) {
    if (is_capture(source)) {
      opening.captures.push_back(source);
    } else {
      opening.files.insert(source);
    }
    names.push_back(short_name(source));
  }
  opening.title = listed(names);
  opening.operandsAreStored = !opening.captures.empty();
  opening.compares = sources.size() > 1 || judgesFiles(request) || request.operands.input.empty();
  opening.mode = opening.compares ? WindowMode::compare : WindowMode::experiment;
  if (request.sides.size() == 1 && !request.operands.input.empty())
    request.sides.insert(request.sides.begin(), judgesFiles(request) ? "reference" : "fftw");
  return opening;
}

Opening load(const OpenRequest& toOpen, const ShowEarly& showEarly) {
  const std::vector<std::string> sources =
      toOpen.guessesNothing ? toOpen.sources : withPartsJoined(toOpen.sources);
  Opening opening;
  Experiment experiment = toOpen.experiment;
  if (!toOpen.guessesNothing) experiment.operation = Operation::unknown;
  const CompareRequest asked{given_sources(sources), experiment, {toOpen.reference}, toOpen.accepted};
  if (kind_of(asked) != Study::Kind::arrays) {
    opening.mode = WindowMode::compare;
    openSeries(opening, asked);
  } else if (sources.size() == 1 && toOpen.reference.empty() && !is_capture(sources.front())) {
    opening = loadInput(toOpen, sources.front(), showEarly);
    opening.title = short_name(sources.front());
  } else {
    opening = loadSides(sources, experiment, toOpen.reference);
    if (opening.files.size() > 2 && opening.files.size() <= mostMeasured &&
        opening.request.operands.input.empty() && toOpen.reference.empty())
      opening.display->content.arrangement = Arrangement::measure;
  }
  if (toOpen.reference.empty() && sources == toOpen.sources) offerReference(opening, toOpen);
  if (sources.size() == 1 && toOpen.sources.size() == 2) {
    opening.caption = "By their names, these two files are the real and imaginary parts of one array.";
    opening.offer = {"Compare them instead", {toOpen.sources, {.operation = Operation::unknown}, true}};
  }
  opening.request.executions = toOpen.executions;
  if (!toOpen.accepted.empty()) opening.request.accepted = toOpen.accepted;
  opening.engines = toOpen.engines;
  return opening;
}

void setReference(Opening& opening, const std::string& source) {
  opening.caption.clear();
  opening.offer.reset();
  if (opening.series) {
    CompareRequest asked = *opening.series->request;
    asked.reference = {source};
    return openSeries(opening, asked);
  }
  Request& request = opening.request;
  request.reference = load_reference(source);
  if (source.empty()) return;
  std::erase_if(request.sides, is_live);
  request.operands = {};
  request.experiment.input.clear();
}

void dropOutdatedRuns(Opening& next, const Request& before) {
  Request& request = next.request;
  const bool same = request.experiment == before.experiment &&
                    request.operands.input.storage() == before.operands.input.storage();
  if (same || std::ranges::none_of(request.sides, isRecorded)) return;
  std::erase_if(request.sides, isRecorded);
  if (request.sides.empty() ||
      (request.sides.size() == 1 && source_of(request.sides.front()) == reference_engine))
    request.sides = {"fftw"};
  if (request.sides.size() == 1) request.sides.emplace_back(std::string(reference_engine));
  request.obstacle.clear();
  request.left_out.clear();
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
  return judgesFiles(request) ? QObject::tr("Inferred") : QObject::tr("Automatic");
}

}  // namespace fftscope::ui
