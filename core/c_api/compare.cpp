#include "core/analysis/command_line.hpp"
#include "core/analysis/requests.hpp"
#include "core/analysis/run_study.hpp"
#include "core/c_api/answer.hpp"
#include "core/c_api/boundary.hpp"
#include "core/c_api/request.hpp"
#include "core/io/load.hpp"
#include "core/record/recording_file.hpp"
#include "core/record/source_kind.hpp"
#include "core/series/series_report.hpp"

namespace fftscope::c_api {
namespace {

/// Empty unless every result is a source.
std::vector<std::string> result_sources(const fftscope_request& given) {
  std::vector<std::string> sources;
  for (const GivenArray& result : given.results) {
    if (!result.is_source()) return {};
    sources.push_back(result.name);
  }
  return sources;
}

fftscope_answer compare_given_recordings(Lab& lab, const fftscope_request& given) {
  const std::vector<std::string> sources = result_sources(given);
  const auto read = [](const std::string& path) {
    return std::make_shared<const Recording>(read_recording(path));
  };
  if (sources.size() == 1) return answer_of_recording(lab, read(sources.front()), given.stop.get_token());
  const RecordingComparison comparison =
      study_pair(lab, read(sources.front()), read(sources.back()), given.accepted, given.stop.get_token());
  return answer_of_series(outcome_of(comparison), comparison.series,
                          command_line(DumpFolders{.sides = sources, .accepted = given.accepted}));
}

fftscope_answer compare_given_folders(Lab& lab, const fftscope_request& given) {
  if (given.input.buffer || given.kernel.buffer || given.reference.buffer || given.fit)
    throw InputError("Folders of dumps are compared with sources only, and are not measured.");
  const DumpFolders folders{result_sources(given), given.reference.name,
                            given.stated.of_results(given.input.name), given.accepted};
  Series dumps = series_of_dumps(folders);
  if (given.spread) apply_spread(dumps, *given.spread);
  const SeriesStudy series = study_series(lab, dumps, given.stop.get_token());
  return answer_of_series(outcome_of(series), series, command_line(folders));
}

Request request_of_arrays(const fftscope_request& given) {
  Request request = compare_request(result_sources(given), Experiment());
  const Experiment stated = given.stated.of_results(given.input.name);
  if (!given.input.name.empty()) {
    set_input(request, stated, [&] {
      return Operands{given.input.values(), given.kernel.buffer ? *given.kernel.buffer : load_kernel(stated)};
    });
  } else if (std::ranges::none_of(result_sources(given), is_capture)) {
    request.experiment = stated;
  }
  if (request.sides.empty()) {
    for (const GivenArray& result : given.results)
      request.sides.emplace_back(file_run(result.name, result.values()));
  }
  if (!given.accepted.empty()) request.accepted = given.accepted;
  if (!given.reference.name.empty()) request.reference = {given.reference.name, given.reference.values()};
  const bool has_yardstick = !request.operands.input.empty() || !request.reference.values.empty();
  if (request.sides.size() < (has_yardstick ? 1 : 2))
    throw InputError("A comparison needs two results, or one and its input or a reference.");
  return request;
}

fftscope_answer compare_given_arrays(Lab& lab, const fftscope_request& given) {
  Request request = request_of_arrays(given);
  if (given.spread)
    apply_spread(lab, request, *given.spread, short_name(given.results.front().name), given.stop.get_token());
  const auto study = std::make_shared<Study>(run_study(lab, request, given.stop.get_token()));
  diagnose_study(lab, *study, given.stop.get_token());
  Outcome outcome = outcome_of(*study);
  if (given.fit) add_metrics(*study, *given.fit, outcome);
  return {std::move(outcome),
          [study](const ReportOptions& options) {
            return html_report_with_rounds(*study, command_line(*study), options);
          },
          [study](const std::string& path) { write_capture(path, capture_of(*study)); }};
}

fftscope_answer compare_given(const fftscope_request& given) {
  const WaitForAbandonedTasks wait;
  Lab lab;
  const bool needs_arrays = !given.input.name.empty() || given.reference.buffer || given.spread || given.fit;
  switch (kind_of_sources(result_sources(given), given.reference.is_source() ? given.reference.name : "",
                          needs_arrays)) {
    case SourceKind::recordings: return compare_given_recordings(lab, given);
    case SourceKind::dump_folders: return compare_given_folders(lab, given);
    case SourceKind::arrays: break;
  }
  return compare_given_arrays(lab, given);
}

}  // namespace
}  // namespace fftscope::c_api

fftscope_answer* fftscope_compare(const fftscope_request* request) {
  using namespace fftscope::c_api;
  return new_handle<fftscope_answer>([&] {
    const fftscope_request& given = complete_request(request);
    fftscope_answer answer = compare_given(given);
    std::vector<GivenArray> arrays = given.results;
    arrays.insert(arrays.end(), {given.input, given.kernel, given.reference});
    for (const GivenArray& array : arrays) {
      if (array.is_source()) answer.sources.push_back(array.name);
    }
    answer.sources.push_back(given.spread_file);
    return answer;
  });
}
