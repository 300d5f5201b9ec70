#include "core/compare/compare.hpp"

#include "core/api/c/answer.hpp"
#include "core/api/c/boundary.hpp"
#include "core/api/c/request.hpp"

fftscope_answer* fftscope_compare(const fftscope_request* request) {
  using namespace fftscope;
  return c_api::new_handle<fftscope_answer>([&] {
    const Request asked = c_api::complete_request(request);
    const WaitForAbandonedTasks wait;
    EnginePool pool;
    fftscope_answer answer = c_api::answer_of(compare(pool, asked, request->stop.get_token()));
    answer.sources = asked.sources();
    if (asked.operands.input.empty()) answer.sources.push_back(asked.stated.input);
    if (asked.stated.operation == Operation::convolve) answer.sources.push_back(asked.stated.kernel);
    if (asked.reference.is_source()) answer.sources.push_back(asked.reference.name);
    answer.sources.push_back(request->spread_file);
    return answer;
  });
}
