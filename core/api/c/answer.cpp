#include "core/api/c/answer.hpp"

#include "core/api/c/boundary.hpp"
#include "core/array/json_text.hpp"
#include "core/capture/lockstep_file.hpp"
#include "core/capture/recording_file.hpp"
#include "core/compare/request_loading.hpp"
#include "core/formats/overwriting.hpp"
#include "core/report/command_line.hpp"
#include "core/system/output_file.hpp"
#include "core/system/terminal_text.hpp"

namespace fftscope::c_api {
namespace {

std::string report_of(const fftscope_answer& answer, const ReportOptions& options) {
  if (!answer.make_report) throw InputError("A spread has no report: save it as .h5.");
  return answer.make_report(options);
}

}  // namespace

fftscope_answer answer_of(Comparison finished) {
  const auto comparison = std::make_shared<const Comparison>(std::move(finished));
  fftscope_answer::Save save;
  if (comparison->kind == Comparison::Kind::arrays)
    save = [comparison](const std::string& path) { write_capture(path, capture_of(*comparison)); };
  if (comparison->calls.recordings.size() == 1)
    save = [comparison](const std::string& path) {
      write_recording(path, *comparison->calls.recordings.front());
    };
  if (comparison->calls.lockstep)
    save = [comparison](const std::string& path) { write_lockstep(path, *comparison->calls.lockstep); };
  return {outcome_of(*comparison),
          [comparison](const ReportOptions& options) {
            return html_report(*comparison, command_line(*comparison), options);
          },
          save};
}

}  // namespace fftscope::c_api

fftscope_answer::fftscope_answer(fftscope::Outcome outcome, Report report, Save capture)
    : status(static_cast<fftscope_status>(outcome.status)),
      text(std::move(outcome.text)),
      make_report(std::move(report)),
      save_capture(std::move(capture)) {
  if (!outcome.error.empty()) {
    status = FFTSCOPE_FAILED;
    text += "\n" + outcome.error + "\n";
    outcome.json["error"] = outcome.error;
  }
  text = fftscope::terminal_text(text);
  json = fftscope::json_text(outcome.json);
}

void fftscope_answer_free(fftscope_answer* answer) { delete answer; }

fftscope_status fftscope_answer_status(const fftscope_answer* answer) {
  return answer != nullptr ? answer->status : FFTSCOPE_FAILED;
}

const char* fftscope_answer_text(const fftscope_answer* answer) {
  return answer != nullptr ? answer->text.c_str() : fftscope_last_error_text();
}

const char* fftscope_answer_json(const fftscope_answer* answer) {
  using namespace fftscope::c_api;
  if (answer != nullptr) return answer->json.c_str();
  thread_local std::string failure;
  guarded([] {
    failure = fftscope::json_text(fftscope::OrderedJson{{"error", fftscope_last_error_text()}});
  });
  return failure.c_str();
}

const char* fftscope_answer_html(fftscope_answer* answer) {
  using namespace fftscope::c_api;
  const auto make = [&] {
    if (required(answer, "The answer").html.empty()) answer->html = report_of(*answer, {.is_excerpt = true});
  };
  return guarded(make) == FFTSCOPE_OK ? answer->html.c_str() : nullptr;
}

fftscope_error fftscope_answer_save(const fftscope_answer* answer, const char* path) {
  using namespace fftscope;
  return c_api::guarded([&] {
    const std::string file = c_api::required_text(path, "The path");
    refuse_overwriting(c_api::required(answer, "The answer").sources, {file});
    if (lower_case(file).ends_with(".html")) return write_file(file, c_api::report_of(*answer, {}));
    if (!answer->save_capture)
      throw InputError(
          "An answer on folders or on two recordings has no capture: save its report, as .html.");
    answer->save_capture(file);
  });
}
