#include "core/record/lined_up_calls.hpp"

#include <fmt/format.h>

#include <numeric>

namespace fftscope {
namespace {

/// A port may work in place, in another precision, or with another scaling. An orthogonal DCT or DST differs
/// from the others by more than a factor.
bool is_same_transform(const CallSite& a, const CallSite& b) {
  record::Signature signature = a.signature;
  std::tie(signature.library, signature.number, signature.is_in_place) =
      std::tie(b.signature.library, b.signature.number, b.signature.is_in_place);
  return signature == b.signature && a.orthogonalize == b.orthogonalize;
}

/// The factor that brings one fingerprint nearest to another.
double fitted_factor(const Fingerprint& from, const Fingerprint& to) {
  const double factor = std::transform_reduce(from.begin(), from.end(), to.begin(), 0.0) /
                        std::transform_reduce(from.begin(), from.end(), from.begin(), 0.0);
  return std::isnormal(factor) ? factor : 1;
}

}  // namespace

LinedUpCalls::LinedUpCalls(RecordingPtr a, RecordingPtr b) : recordings{std::move(a), std::move(b)} {
  const auto& [first, second] = recordings;
  for (const Call& call : first->calls) {
    const auto other = std::ranges::lower_bound(second->calls, call.number, {}, &Call::number);
    if (other == second->calls.end() || other->number != call.number) continue;
    const CallSite& site = first->sites[call.site];
    const CallSite& other_site = second->sites[other->site];
    if (!is_same_transform(site, other_site)) {
      remainder = fmt::format("From call {} on they cannot be lined up: it is {} in A, and {} in B.",
                              call.number, describe(site.signature), describe(other_site.signature));
      return;
    }
    if (site.is_inverse()) first_inverse = std::min(first_inverse, pairs.size());
    pairs.push_back({&call, &*other});
  }
  const auto [fewer, more] = std::minmax(first->call_count, second->call_count);
  if (fewer < more)
    remainder =
        fmt::format("{} stops after {} of {} calls.", fewer == first->call_count ? "A" : "B", fewer, more);
}

double moved_normalisation(const LinedUpCalls& calls, std::size_t pair) {
  const CallSite& site = calls.site(pair, 0);
  const double fitted = fitted_factor(calls.pairs[pair][0]->input, calls.pairs[pair][1]->input);
  std::vector<double> factors{site.scale() / calls.site(pair, 1).scale()};
  if (site.is_inverse() || pair < calls.first_inverse) {
    const auto points = static_cast<double>(site.points());
    factors.insert(factors.end(), {points, 1 / points, std::sqrt(points), 1 / std::sqrt(points)});
  }
  const auto fitting =
      std::ranges::find_if(factors, [&](double factor) { return std::abs(fitted / factor - 1) < 0.1; });
  return fitting != factors.end() ? *fitting : 1;
}

double factor_between(const LinedUpCalls& calls, std::size_t pair, bool is_output, bool accepts_scale) {
  const auto& [a, b] = calls.pairs[pair];
  const double of_input = moved_normalisation(calls, pair);
  const double factor =
      is_output ? of_input * calls.site(pair, 1).scale() / calls.site(pair, 0).scale() : of_input;
  const double fitted = is_output ? fitted_factor(a->output, b->output) : fitted_factor(a->input, b->input);
  // A fit to twelve sums is less exact than a factor that is known.
  return accepts_scale && std::abs(fitted / factor - 1) > 1e-3 ? fitted : factor;
}

std::optional<std::size_t> first_moved_normalisation(const LinedUpCalls& calls) {
  for (std::size_t pair = 0; pair < calls.pairs.size(); ++pair) {
    const double factor = moved_normalisation(calls, pair);
    if (factor != 1 && factor != calls.site(pair, 0).scale() / calls.site(pair, 1).scale()) return pair;
  }
  return std::nullopt;
}

bool is_made_up_for(const LinedUpCalls& calls, std::size_t pair) {
  for (std::size_t later = std::max(pair, calls.first_inverse) + 1; later < calls.pairs.size(); ++later) {
    if (!calls.site(later, 0).is_inverse()) return true;
  }
  return false;
}

}  // namespace fftscope
