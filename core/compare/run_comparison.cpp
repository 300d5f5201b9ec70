#include "core/array/error.hpp"
#include "core/compare/comparison_runner.hpp"
#include "core/compare/inference.hpp"

namespace fftscope {

Comparison run_comparison(EnginePool& pool, const ArrayRequest& request, const std::stop_token& stop,
                          const ComparisonObserver& observer) {
  if (!request.reference.values.empty() && !request.operands.input.empty())
    throw InputError(
        "A reference of your own takes the place of the one computed from an input: leave out one of the "
        "two.");
  return needs_inference(request) ? run_with_inference(pool, request, stop, observer)
                                  : run_as_stated(pool, request, stop, observer);
}

}  // namespace fftscope
