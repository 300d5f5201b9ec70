#include "core/record/quick_judges.hpp"

#include "core/array/error.hpp"

namespace fftscope {
namespace {

/// A smaller call is not worth a switch of threads, and a larger one gets all cores to save memory.
constexpr std::size_t least_shared_bytes = std::size_t{1} << 16U;
constexpr std::size_t most_shared_bytes = std::size_t{128} << 20U;
constexpr std::size_t most_pending_bytes = std::size_t{384} << 20U;

/// A call that cannot be judged so is left to the whole comparison, which says why.
std::optional<Assessment> passed_by(QuickJudge& judge, const CallSitePtr& site, const CallData& data) try {
  return data.faults.empty() && !data.output.empty() ? judge.passed(*site, data) : std::nullopt;
} catch (const std::exception&) {
  return std::nullopt;
}

}  // namespace

void QuickJudges::add(ReportedCall call) {
  const std::size_t bytes = call.data.bytes();
  const bool is_shared = !workers_.empty() && bytes >= least_shared_bytes && bytes <= most_shared_bytes;
  const auto result = std::make_shared<std::promise<std::optional<Assessment>>>();
  if (is_shared) {
    Worker& worker = workers_[turn_++ % workers_.size()];
    if (!worker.thread) worker.thread.emplace().post(keep_to_one_core);
    worker.thread->post([result, judge = worker.judge, site = call.site, data = call.data] {
      result->set_value(passed_by(*judge, site, data));
    });
  } else {
    result->set_value(passed_by(own_judge_, call.site, call.data));
  }
  pending_bytes_ += bytes;
  pending_.push_back({std::move(call), result->get_future()});
}

std::optional<QuickJudges::Judged> QuickJudges::next(bool must_have_all) {
  if (pending_.empty()) return std::nullopt;
  const bool must_wait =
      must_have_all || pending_.size() > 2 * workers_.size() || pending_bytes_ > most_pending_bytes;
  if (!must_wait &&
      pending_.front().assessment.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return std::nullopt;
  Judged judged{std::move(pending_.front().call), pending_.front().assessment.get()};
  pending_.pop_front();
  pending_bytes_ -= judged.call.data.bytes();
  return judged;
}

}  // namespace fftscope
