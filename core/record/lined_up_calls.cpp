#include "core/record/lined_up_calls.hpp"

#include <set>

namespace fftscope {
namespace {

/// The programs ran free, so a pair may be this many times as far apart as the last one, up to a share of its
/// size.
constexpr double drift_of_one_call = 10;
constexpr double widest_drift = 0.1;
constexpr double least_roundoffs = 32;

/// Where calls were skipped, the others' numbers tell more than their values.
std::vector<CallValuesPtr> calls_to_pair(const Recording& recording, const Recording& other) {
  const bool goes_by_number = recording.unjudged() + other.unjudged() > 0;
  std::vector<CallSitePtr> sites;
  for (const CallSite& site : recording.sites) sites.push_back(std::make_shared<const CallSite>(site));
  SeenInputs seen_inputs;
  std::vector<CallValuesPtr> calls;
  for (const Call& call : recording.calls) {
    if (sites[call.site]->signature.rank == 0 ||
        (goes_by_number && !std::ranges::binary_search(other.calls, call.number, {}, &Call::number)))
      continue;
    const auto kept = recording.kept.find(call.number);
    const CallData data = kept != recording.kept.end() ? kept->second : CallData();
    const auto values = std::make_shared<CallValues>(call.number, sites[call.site], data.input, data.output);
    values->fingerprints = {call.input, call.output};
    seen_inputs.mark(*values);
    calls.push_back(values);
  }
  return calls;
}

}  // namespace

LinedUpCalls::LinedUpCalls(RecordingPtr a, RecordingPtr b) : recordings{std::move(a), std::move(b)} {
  const std::vector<CallValuesPtr> of_a = calls_to_pair(*recordings[0], *recordings[1]);
  CallWindow window([&, next = of_a.begin()]() mutable { return next != of_a.end() ? *next++ : nullptr; });
  NumberFormat format = float64_format;
  for (const RecordingPtr& recording : recordings) {
    for (const CallSite& site : recording->sites) format = coarser(format, format_of(site.signature.number));
  }
  double drift = 0;
  Index first_agreement = 0;
  std::set<Index> extra_calls;
  for (const CallValuesPtr& call : calls_to_pair(*recordings[1], *recordings[0])) {
    const double near =
        std::max(least_roundoffs * format.unit_roundoff(), std::min(drift_of_one_call * drift, widest_drift));
    Pairing pairing = window.partners_of(*call, [near](const Partners& /*partners*/) { return near; });
    if (pairing.distance <= near) {
      std::ranges::copy(window.take(*call, pairing.partners), std::inserter(extra_calls, extra_calls.end()));
      drift = std::max(drift, pairing.distance);
      if (first_agreement == 0) first_agreement = call->number;
    } else {
      window.claim(*call, pairing.partners);
      if (pairing.distance < widest_drift) drift = pairing.distance;
    }
    pairs.push_back({call, std::move(pairing.partners)});
  }
  std::erase_if(pairs, [&](const Pair& pair) {
    const bool is_unpaired = pair.partners.empty() || extra_calls.contains(pair.call->number);
    if (is_unpaired)
      unpaired[1].add(*pair.call, pair.call->number < first_agreement || pair.call->is_zero_or_repeated);
    return is_unpaired;
  });
  unpaired[0] = window.finish(true);
  moved_factor = window.moved_factor();
}

}  // namespace fftscope
