#include "core/record/pairing/call_window.hpp"

#include <fmt/format.h>
#include <numeric>

namespace fftscope {
namespace {

constexpr std::size_t most_window_bytes = std::size_t{256} << 20U;
constexpr std::size_t most_window_calls = 4096;
/// Programs that have not agreed for so long have parted, and a far search would only cost time.
constexpr Index failures_of_parted_programs = 32;
constexpr std::size_t window_of_parted_programs = 16;
/// A call with so many members that find nothing differs throughout.
constexpr int most_failed_members = 4;
/// How much nearer another call must be than the next in order, to be taken for a partner that differs.
constexpr double clearly_nearer = 10;

std::size_t bytes_of(const CallValues& call) {
  return call.arrays[0].bytes().size() + call.arrays[1].bytes().size();
}

double norm_of(const Fingerprint& sums) {
  return std::sqrt(std::transform_reduce(sums.begin(), sums.end(), sums.begin(), 0.0));
}

void append(Partners& partners, const MemberRun& run) {
  MemberRun* last = partners.empty() ? nullptr : &partners.back();
  if (last != nullptr && last->call == run.call && last->first + last->count == run.first &&
      last->order == run.order && last->factor == run.factor) {
    last->count += run.count;
  } else {
    partners.push_back(run);
  }
}

/// Null if there are fewer.
std::optional<MemberRun> partner_of_member(const Partners& partners, Index member) {
  for (MemberRun run : partners) {
    if (member < run.count)
      return MemberRun{run.call, run.first + member, 1, std::move(run.order), run.factor};
    member -= run.count;
  }
  return std::nullopt;
}

}  // namespace

void SeenInputs::mark(CallValues& call) {
  constexpr std::size_t most_remembered = 1 << 16;
  if (seen_.size() >= most_remembered) seen_.clear();
  const auto bytes = call.has_arrays() ? call.arrays[record::input_side].bytes()
                                       : std::as_bytes(std::span(call.fingerprints[record::input_side]));
  const bool is_zero =
      call.has_arrays() ? call.mean_size == 0 : norm_of(call.fingerprints[record::input_side]) == 0;
  call.is_zero_or_repeated = !seen_.insert(record::hash_of(bytes)).second || is_zero;
}

void UnpairedCalls::add(const CallValues& call, bool is_warm_up) {
  const bool is_first = is_warm_up ? warm_ups + others == 0 : others == 0 || call.number < first;
  if (is_first) std::tie(first, first_site) = std::tie(call.number, call.site);
  ++(is_warm_up ? warm_ups : others);
}

std::string UnpairedCalls::text(std::string_view side, const std::string& place) const {
  if (warm_ups + others == 0) return {};
  const Index count = others > 0 ? others : warm_ups;
  return fmt::format("{} of {} found no partner{}: {} call {}, {}{}.", counted(count, "call"), side,
                     others > 0 ? "" : ", and changed nothing that was compared",
                     count > 1 ? "the first is" : "it is", first, describe(first_site->signature),
                     place.empty() ? "" : " at " + place);
}

std::string MovedFactor::text() const {
  return fmt::format("The programs normalise at different places: B's input to call {} is A's times {}. {}",
                     call, format_number(factor),
                     is_made_up_for ? "A later call shows that this is made up for."
                                    : "No later call shows whether that is made up for.");
}

bool CallWindow::read_ahead(const CallValues& wanted) {
  const auto is_full = [&] {
    return entries_.size() >= most_window_calls ||
           bytes_ >= std::max(most_window_bytes, 8 * bytes_of(wanted));
  };
  while (!has_ended_ && is_full() && entries_.front().call->number <= last_used_) drop(entries_.begin());
  if (has_ended_ || is_full()) return false;
  const CallValuesPtr call = next_call_();
  has_ended_ = call == nullptr;
  if (has_ended_) return false;
  bytes_ += bytes_of(*call);
  entries_.push_back({call, std::vector<Member>(call->signature().batch)});
  return true;
}

void CallWindow::drop(Entries::iterator entry) {
  const CallValues& call = *entry->call;
  if (std::ranges::any_of(entry->members,
                          [](const Member& member) { return !member.is_taken && member.claimant == 0; }))
    unpaired_.add(call, call.number < first_taken_ || call.is_zero_or_repeated);
  bytes_ -= bytes_of(call);
  entries_.erase(entry);
}

/// A program may divide by N or √N before an inverse transform or after it, or fold that into a kernel at its
/// start. A factor that is left when a forward transform follows an inverse one has been forgotten.
double CallWindow::factor_for(const CallValues& call, Index member, const MemberRun& run,
                              bool is_presumed) const {
  const CallValues& other = *run.call;
  const double ratio =
      call.has_arrays() && other.has_arrays()
          ? call.peak(member, run.count) / other.peak(run.first, run.count)
          : norm_of(call.fingerprints[record::input_side]) / norm_of(other.fingerprints[record::input_side]);
  const auto fits = [ratio](double factor) { return std::abs(ratio / factor - 1) < 0.1; };
  if (fits(1)) return 1;
  const auto last = arrangements_.find({other.site, call.site});
  const double usual = last != arrangements_.end() ? last->second.factor : 1;
  std::vector<double> factors{usual, other.site->scale() / call.site->scale()};
  if (call.signature().is_inverse || call.site->is_inverse() || !has_taken_inverse_) {
    const auto points = static_cast<double>(call.site->points());
    factors.insert(factors.end(), {points, 1 / points, std::sqrt(points), 1 / std::sqrt(points)});
  }
  auto fitting = std::ranges::find_if(factors, fits);
  // A bug may have changed the peak, and left other elements as they should be.
  if (fitting == factors.end() && is_presumed)
    fitting = std::ranges::find_if(factors, [&](double factor) {
      return agrees_in_many_elements(call, member, {run.call, run.first, 1, run.order, factor});
    });
  return fitting != factors.end() ? *fitting : usual;
}

Partners CallWindow::next_in_order(const CallValues& call) {
  Partners partners;
  Index found = 0;
  const Index wanted = call.signature().batch;
  for (auto entry = entries_.begin(); found < wanted; ++entry) {
    if (entry == entries_.end()) {
      if (!read_ahead(call)) return {};
      entry = std::prev(entries_.end());
    }
    const auto is_free = [](const Member& member) {
      return !member.is_taken && !member.was_passed_over && member.claimant == 0;
    };
    const auto first = std::ranges::find_if(entry->members, is_free);
    const std::vector<Axes> orders =
        first != entry->members.end() ? axis_orders(*entry->call, call) : std::vector<Axes>();
    if (orders.empty()) continue;
    const auto last = arrangements_.find({entry->call->site, call.site});
    const Index count =
        std::min(wanted - found, std::find_if_not(first, entry->members.end(), is_free) - first);
    MemberRun run{entry->call, first - entry->members.begin(), count,
                  last != arrangements_.end() && std::ranges::count(orders, last->second.order) > 0
                      ? last->second.order
                      : orders.front()};
    run.factor = factor_for(call, found, run, true);
    partners.push_back(run);
    found += count;
  }
  return partners;
}

std::optional<MemberRun> CallWindow::search_member(const CallValues& call, Index member, double most,
                                                   const MemberRun* previous) {
  const auto search_in = [&](Entry& entry, Index from) -> std::optional<MemberRun> {
    const Index size = std::ssize(entry.members);
    const bool is_whole = !call.has_arrays() || !entry.call->has_arrays();
    for (const Axes& order : axis_orders(*entry.call, call)) {
      for (Index step = 0; step < (is_whole ? 1 : size); ++step) {
        MemberRun run{entry.call, is_whole ? member : (from + step) % size, 1, order};
        if (entry.members[run.first].is_taken) continue;
        run.factor = factor_for(call, member, run, false);
        if (member_distance(call, member, run, most) > most) continue;
        // Until the search is over, so that no two members get one partner.
        entry.members[run.first].is_taken = true;
        return run;
      }
    }
    return std::nullopt;
  };
  const CallValuesPtr likely = previous != nullptr ? previous->call : nullptr;
  if (const auto entry = std::ranges::find(entries_, likely, &Entry::call); entry != entries_.end()) {
    if (auto run = search_in(*entry, previous->first + previous->count)) return run;
  }
  std::size_t ahead = 0;
  const bool have_parted = failures_ >= failures_of_parted_programs && first_taken_ > 0;
  for (auto entry = entries_.begin();; ++entry) {
    if (entry == entries_.end()) {
      if (!read_ahead(call)) return std::nullopt;
      entry = std::prev(entries_.end());
    }
    if (auto run = entry->call != likely ? search_in(*entry, 0) : std::nullopt) return run;
    if (have_parted && entry->call->number > last_used_ && ++ahead > window_of_parted_programs)
      return std::nullopt;
  }
}

Partners CallWindow::searched(const CallValues& call, const Partners& presumed, double most) {
  Partners partners;
  Partners found;
  int failed = 0;
  for (Index member = 0; member < call.signature().batch; ++member) {
    std::optional<MemberRun> run =
        failed < most_failed_members
            ? search_member(call, member, most, found.empty() ? nullptr : &found.back())
            : std::nullopt;
    run ? append(found, *run) : void(++failed);
    if (!run) run = partner_of_member(presumed, member);
    if (!run) {
      partners.clear();
      break;
    }
    append(partners, *run);
  }
  for (const MemberRun& run : found) {
    const auto entry = std::ranges::find(entries_, run.call, &Entry::call);
    for (Index i = 0; i < run.count && entry != entries_.end(); ++i)
      entry->members[run.first + i].is_taken = false;
  }
  return found.empty() ? Partners() : partners;
}

Pairing CallWindow::partners_of(const CallValues& call,
                                const std::function<double(const Partners&)>& near_enough) {
  const auto measured = [&](Partners partners) {
    const double distance =
        partners.empty() ? HUGE_VAL : distance_between(call, partners, near_enough(partners));
    return Pairing{std::move(partners), distance};
  };
  Pairing presumed = measured(next_in_order(call));
  const double near = near_enough(presumed.partners);
  if (presumed.distance <= near) return presumed;
  Pairing found = measured(searched(call, presumed.partners, near));
  if (found.distance <= near) return found;
  if (const double nearer = std::min(presumed.distance, 1.0) / clearly_nearer;
      nearer > near && failures_ < failures_of_parted_programs)
    found = measured(searched(call, presumed.partners, nearer));
  return clearly_nearer * found.distance < presumed.distance ? found : presumed;
}

void CallWindow::note_factor(const CallValues& call, const MemberRun& run) {
  const bool is_moved = run.factor != 1 && run.factor != run.call->site->scale() / call.site->scale();
  const bool is_inverse = call.signature().is_inverse;
  if (is_moved && !moved_factor_) moved_factor_ = {call.number, run.factor};
  if (moved_factor_ && !is_moved && !is_inverse && has_taken_inverse_ && !call.is_zero_or_repeated)
    moved_factor_->is_made_up_for = true;
  has_taken_inverse_ = has_taken_inverse_ || is_inverse;
}

std::vector<Index> CallWindow::take(const CallValues& call, const Partners& partners) {
  std::vector<Index> claimants;
  failures_ = 0;
  for (const MemberRun& run : partners) {
    arrangements_[{run.call->site, call.site}] = {run.order, run.factor};
    note_factor(call, run);
    if (first_taken_ == 0 || run.call->number < first_taken_) first_taken_ = run.call->number;
    last_used_ = std::max(last_used_, run.call->number);
    const auto entry = std::ranges::find(entries_, run.call, &Entry::call);
    if (entry == entries_.end()) continue;
    for (auto earlier = entries_.begin(); earlier != entry; ++earlier) {
      if (earlier->members.back().was_passed_over || axis_orders(*earlier->call, call).empty()) continue;
      for (Member& member : earlier->members) member.was_passed_over = true;
    }
    for (Member& member : std::span(entry->members).subspan(run.first, run.count)) {
      member.is_taken = true;
      if (member.claimant != 0 && std::ranges::count(claimants, member.claimant) == 0)
        claimants.push_back(member.claimant);
    }
    if (std::ranges::all_of(entry->members, &Member::is_taken)) drop(entry);
  }
  return claimants;
}

void CallWindow::claim(const CallValues& call, const Partners& partners) {
  ++failures_;
  for (const MemberRun& run : partners) {
    last_used_ = std::max(last_used_, run.call->number);
    const auto entry = std::ranges::find(entries_, run.call, &Entry::call);
    for (Index i = 0; i < run.count && entry != entries_.end(); ++i) {
      if (Member& member = entry->members[run.first + i]; member.claimant == 0) member.claimant = call.number;
    }
  }
}

UnpairedCalls CallWindow::finish(bool reads_on) {
  while (!entries_.empty() && (reads_on || entries_.front().call->number <= last_used_))
    drop(entries_.begin());
  while (reads_on && !has_ended_) {
    const CallValuesPtr call = next_call_();
    has_ended_ = call == nullptr;
    if (call) unpaired_.add(*call, call->is_zero_or_repeated);
  }
  return unpaired_;
}

}  // namespace fftscope
