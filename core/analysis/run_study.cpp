#include "core/analysis/inference.hpp"
#include "core/analysis/study_runner.hpp"
#include "core/array/error.hpp"

namespace fftscope {

Study run_study(Lab& lab, const Request& request, const std::stop_token& stop,
                const StudyObserver& observer) {
  if (!request.reference.values.empty() && !request.operands.input.empty())
    throw InputError(
        "A reference of your own takes the place of the one computed from an input: leave out one of the "
        "two.");
  return needs_inference(request) ? run_with_inference(lab, request, stop, observer)
                                  : run_as_stated(lab, request, stop, observer);
}

}  // namespace fftscope
