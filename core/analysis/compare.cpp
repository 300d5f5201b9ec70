#include "core/analysis/compare.hpp"

#include "core/analysis/requests.hpp"
#include "core/array/error.hpp"
#include "core/experiment/options.hpp"
#include "core/record/recording_file.hpp"
#include "core/record/recording_pair.hpp"
#include "core/series/dump_folders.hpp"
#include "core/series/series_study.hpp"

namespace fftscope {
namespace {

Study compare_arrays(Lab& lab, const CompareRequest& asked, const std::stop_token& stop,
                     const StudyObserver& observer) {
  const Request request = load_arrays(asked);
  const bool has_yardstick = !request.operands.input.empty() || !request.reference.values.empty();
  if (request.sides.size() < (has_yardstick ? 1 : 2))
    throw InputError("A comparison needs two results, or one and its --input or --reference.");
  return compare(lab, request, stop, observer);
}

Study compare_recordings(Lab& lab, const CompareRequest& asked, const std::stop_token& stop,
                         const StudyObserver& observer) {
  const auto read = [](const GivenArray& file) {
    return std::make_shared<const Recording>(read_recording(file.name));
  };
  const RecordingPtr first = read(asked.results.front());
  return asked.results.size() == 1
             ? study_recording(lab, first, stop)
             : study_pair(lab, first, read(asked.results.back()), asked.accepted, stop, observer);
}

}  // namespace

Study::Kind kind_of(const CompareRequest& request) {
  const std::vector<std::string> sources = request.sources();
  const Index count = std::ssize(request.results);
  const bool has_reference = !request.reference.name.empty();
  if (const Index recordings = std::ranges::count_if(sources, is_recording); recordings > 0) {
    const bool states_anything = !request.stated.input.empty() || !options_of(request.stated).empty();
    if (recordings > 2 || recordings < count || has_reference || states_anything || request.spread ||
        request.fit)
      throw InputError(
          "A recording is compared with one other recording, and takes no option but --accept. To take one "
          "of its "
          "calls, name its arrays, as in FILE.h5::kept/13/output.");
    return Study::Kind::recordings;
  }
  if (std::ssize(sources) < count || count + (has_reference ? 1 : 0) < 2 || !are_dump_folders(sources))
    return Study::Kind::arrays;
  if (request.fit)
    throw InputError("--metrics measures files: name two, or add ::stack to folders of slices.");
  return Study::Kind::folders;
}

Study compare(Lab& lab, const Request& request, const std::stop_token& stop, const StudyObserver& observer) {
  Study study = run_study(lab, request, stop, observer);
  if (study.progress == Study::Progress::judged) {
    observer.partial(study);
    observer.status("Looking for the cause");
    diagnose_study(study, stop);
  }
  return study;
}

Study compare(Lab& lab, const CompareRequest& request, const std::stop_token& stop,
              const StudyObserver& observer, const Timeline& earlier) {
  if (request.results.empty()) throw InputError("There is nothing to compare: name two results.");
  const Study::Kind kind = kind_of(request);
  Study study;
  switch (kind) {
    case Study::Kind::arrays: study = compare_arrays(lab, request, stop, observer); break;
    case Study::Kind::folders: study = study_series(lab, list_dumps(request), stop, observer, earlier); break;
    case Study::Kind::recordings: study = compare_recordings(lab, request, stop, observer); break;
  }
  study.request = request;
  return study;
}

}  // namespace fftscope
