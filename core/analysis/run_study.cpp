#include "core/analysis/inference.hpp"
#include "core/analysis/study_runner.hpp"

namespace fftscope {

Study run_study(Lab& lab, const Request& request, const std::stop_token& stop,
                const StudyObserver& observer) {
  return needs_inference(request) ? run_with_inference(lab, request, stop, observer)
                                  : run_as_stated(lab, request, stop, observer);
}

}  // namespace fftscope
