#include <fmt/ranges.h>

#include "core/record/recording.hpp"
#include "core/report/outcome.hpp"

namespace fftscope {

Outcome outcome_of_sites(const Recording& recording) {
  struct Tally {
    Index calls = 0;
    Verdict worst = Verdict::rounding;
  };
  std::vector<Tally> tallies(recording.sites.size());
  for (const Call& call : recording.calls) {
    ++tallies[call.site].calls;
    tallies[call.site].worst = std::max(tallies[call.site].worst, call.verdict);
  }
  Outcome outcome{.json = {{"calls", recording.call_count},
                           {"unjudged", recording.unjudged()},
                           {"sites", OrderedJson::array()}}};
  const auto add_row = [&](const auto&... cells) {
    outcome.text += fmt::format("{:<24} {:<36} {:>8}  {:<12}  {}\n", cells...);
  };
  add_row("function", "size", "count", "verdict", "caller");
  for (std::size_t place = 0; place < tallies.size(); ++place) {
    const CallSite& site = recording.sites[place];
    const auto [calls, worst] = tallies[place];
    if (calls == 0) continue;
    // The frame outside tells apart the sites that share a line.
    const bool is_shared = site.stack.size() > 1 && site.place == site.stack.front() &&
                           std::ranges::any_of(recording.sites, [&](const CallSite& other) {
                             return other.place == site.place && other.stack != site.stack;
                           });
    add_row(
        site.function, describe(site.signature), calls, name_of(worst),
        is_shared
            ? fmt::format("{}",
                          fmt::join(std::span(site.stack).first(std::min<std::size_t>(3, site.stack.size())),
                                    ", called from "))
            : site.place);
    outcome.json["sites"].push_back({{"function", site.function},
                                     {"size", describe(site.signature)},
                                     {"precision", format_of(site.signature.number).name},
                                     {"count", calls},
                                     {"caller", site.place},
                                     {"stack", site.stack},
                                     {"verdict", name_of(worst)}});
  }
  outcome.text += fmt::format(
      "\n{}\n",
      sentences({fmt::format("{} made {}.", recording.command, counted(recording.call_count, "call")),
                 sentences(recording.left_out())}));
  return outcome;
}

}  // namespace fftscope
