#include "core/record/lockstep/twin.hpp"

#include "core/record/disturbance.hpp"

namespace fftscope {

void Twin::catch_up(const CallValues& call) {
  if (std::isinf(deviation_)) return;
  do {
    waiting_.reset();
    waiting_ = run_->next();
  } while (waiting_ && waiting_->data.output.empty());
  const Array& input = call.arrays[record::input_side];
  const bool is_same_call = waiting_ && waiting_->site->signature == call.signature();
  double& here = deviations_at_sites_[call.site];
  // Limits that went on growing after a bug would make the programs seem to agree again.
  constexpr Index longest_step = 8;
  if (is_same_call && kept_outputs_ > longest_step) return;
  here = std::max(here,
                  is_same_call ? distance_between(waiting_->data.input, input, call.signature()) : HUGE_VAL);
  deviation_ = std::max(deviation_, here);
}

double Twin::deviation_at(const CallSitePtr& site) const {
  return std::isinf(deviation_) ? deviation_ : deviations_at_sites_.at(site);
}

void Twin::hand_over(const Array& output) {
  constexpr std::uint64_t seed = 2;
  if (!waiting_ || std::isinf(deviation_)) return;
  const record::Signature& signature = waiting_->site->signature;
  kept_outputs_ = output.empty() ? kept_outputs_ + 1 : 0;
  waiting_->waiting.replace_output(output.empty()
                                       ? disturbed(waiting_->data.output, signature, seed, waiting_->number)
                                       : rounded_otherwise(output, signature));
  waiting_.reset();
}

GivenArray Twin::result() {
  waiting_.reset();
  while (run_->next()) deviation_ = HUGE_VAL;
  return run_->result();
}

}  // namespace fftscope
