#include "core/fftscope.hpp"

#include "core/analysis/run_study.hpp"
#include "core/analysis/wording.hpp"
#include "core/array/error.hpp"
#include "core/series/dump_folders.hpp"
#include "core/series/series_wording.hpp"

namespace fftscope {
namespace {

/// `{.axes = {0}}` and `{.kernel = "gaussian:2", .axes = {0}}` are one value, since that kernel is the
/// default.
bool may_name_no_operation(const Experiment& experiment, const Operands& operands) {
  const Experiment usual;
  return experiment.operation == usual.operation && experiment.kernel == usual.kernel &&
         operands.kernel.empty() && experiment.mode == usual.mode && experiment.padded.empty() &&
         experiment.edits.empty();
}

Study diagnosed(Lab& lab, const Request& request) {
  Study study = run_study(lab, request);
  diagnose_study(lab, study);
  return study;
}

/// The default convolution counts only if nothing else fits, and the results show that it was meant.
Study with_operation_open(Lab& lab, const Request& request) {
  Request open = request;
  open.experiment.operation = Operation::unknown;
  Study study = diagnosed(lab, open);
  if (!study.input_was_set_aside()) return study;
  try {
    Study convolved = diagnosed(lab, request);
    const bool is_explained = std::ranges::count(convolved.causes, CauseKind::unknown, &Cause::kind) == 0;
    return convolved.at_fault().size() < 2 || is_explained ? convolved : study;
  } catch (const InputError&) {
    return study;  // The options are those of a single transform.
  }
}

Answer answer_of(const Study& study) {
  return {study.verdict,  study.causes, study_text(study), study.assumed,
          study.accepted, study.nearly, study.at_fault()};
}

}  // namespace

Answer compare(const Array& a, const Array& b, const Experiment& experiment, const Operands& operands,
               const std::vector<CauseKind>& accepted) {
  const WaitForAbandonedTasks wait;
  Lab lab;
  const Request request{.experiment = experiment,
                        .operands = operands,
                        .sides = {file_run("the first buffer", a), file_run("the second buffer", b)},
                        .accepted = accepted};
  const Study study = may_name_no_operation(experiment, operands) ? with_operation_open(lab, request)
                                                                  : diagnosed(lab, request);
  return answer_of(study);
}

Answer compare_with_reference(const Array& a, const Array& b, const Array& reference,
                              const std::vector<CauseKind>& accepted) {
  if (reference.empty()) throw InputError("The reference has no elements.");
  Lab lab;
  return answer_of(
      diagnosed(lab, {.experiment = {.operation = Operation::unknown},
                      .sides = {file_run("the first buffer", a), file_run("the second buffer", b)},
                      .accepted = accepted,
                      .reference = {"the reference", reference}}));
}

Answer compare_folders(const std::string& a, const std::string& b, const std::string& reference) {
  Lab lab;
  const SeriesStudy series = study_series(lab, series_of_dumps({.sides = {a, b}, .reference = reference}));
  Answer answer = answer_of(series.study);
  answer.verdict = series.timeline.verdict;
  answer.text = series_text(series);
  if (answer.verdict == Verdict::mismatch) answer.first_mismatch = series.timeline.deciding_step().name;
  return answer;
}

Answer compare(const Array& a, const Array& b, const Experiment& experiment, const Operands& operands) {
  return compare(a, b, experiment, operands, {});
}

}  // namespace fftscope
