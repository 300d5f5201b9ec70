#include "core/compare/fleet.hpp"

#include <fmt/format.h>

#include <set>

#include "core/engine/engine_name.hpp"
#include "core/engine/remote/name_ranges.hpp"

namespace fftscope {
namespace {

struct FleetMember {
  std::string engine;
  std::string device;
  /// For each array, the first engine with the same bits. Empty if the engine did not finish.
  std::vector<std::size_t> twins;
  std::optional<Verdict> verdict;
  std::string remark;
};

std::string device_of(const std::string& engine, std::string label, const Provenance& provenance) {
  if (provenance.empty()) return {};
  const std::string place = label_at("", EngineName::machine_of(engine));
  if (label.ends_with(place)) label.resize(label.size() - place.size());
  if (const auto driver = provenance.find("driver"); driver != provenance.end())
    label += ", driver " + driver->second;
  return label;
}

/// Engines of one kind usually agree bit for bit, so a few that do not are worth a look, though no fault.
void remark_on_minorities(std::vector<FleetMember>& members) {
  for (FleetMember& member : members) {
    if (!member.remark.empty()) continue;
    std::map<std::vector<std::size_t>, std::size_t> counts;
    std::size_t alike = 0;
    for (const FleetMember& other : members) {
      if (other.device != member.device || !other.verdict || !passes(*other.verdict)) continue;
      ++counts[other.twins];
      ++alike;
    }
    for (const auto& [twins, count] : counts) {
      if (2 * count > alike && twins != member.twins)
        member.remark = fmt::format(
            "It is within rounding, but its bits differ from those of {} others of its kind.", count);
    }
  }
}

Fleet fleet_of_members(std::vector<FleetMember> members) {
  remark_on_minorities(members);
  Fleet fleet;
  std::map<std::vector<std::size_t>, int> results{{{}, 0}};
  for (const FleetMember& member : members) {
    const int result = results.try_emplace(member.twins, results.size()).first->second;
    auto group = std::ranges::find_if(fleet.groups, [&](const Fleet::Group& other) {
      return std::tie(other.result, other.device, other.verdict, other.remark) ==
             std::tie(result, member.device, member.verdict, member.remark);
    });
    if (group == fleet.groups.end())
      group = fleet.groups.insert(group, {{}, result, member.device, member.verdict, member.remark});
    group->engines.push_back(member.engine);
  }
  std::ranges::stable_sort(fleet.groups, std::greater(),
                           [](const Fleet::Group& group) { return group.engines.size(); });
  return fleet;
}

/// A fault that came before an engine was lost is still a fault.
void note_error(FleetMember& member, const std::string& error) {
  if (error.empty()) return;
  if (member.verdict != Verdict::mismatch) member = {member.engine, member.device};
  member.twins.clear();
  member.remark = sentences({member.remark, error});
}

}  // namespace

std::vector<std::string> Fleet::odd_ones_out() const {
  std::vector<std::string> odd;
  if (std::ranges::count(groups, "", &Group::remark) == 0) return odd;
  for (const Group& group : groups) {
    if (!group.remark.empty()) odd.insert(odd.end(), group.engines.begin(), group.engines.end());
  }
  return odd;
}

std::string Fleet::text() const {
  std::size_t width = std::string_view("Engines").size();
  for (const Group& group : groups) width = std::max(width, with_ranges(group.engines).size());
  const auto row = [&](const auto& count, std::string_view engines, std::string_view verdict,
                       std::string_view bits, std::string_view device) {
    const std::string line =
        fmt::format("{:>5}  {:<{}}  {:<12}  {:<4}  {}", count, engines, width, verdict, bits, device);
    return line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  };
  std::string table = row("Count", "Engines", "Verdict", "Bits", "Library and device");
  for (const Group& group : groups) {
    table += row(group.engines.size(), with_ranges(group.engines),
                 group.verdict ? name_of(*group.verdict) : "no result",
                 group.result == 0 ? "" : fmt::format("#{}", group.result), group.device);
    if (!group.remark.empty()) table += fmt::format("{:9}{}\n", "", group.remark);
  }
  const std::vector<std::string> odd = odd_ones_out();
  if (odd.empty()) return table;
  return fmt::format("{}\nThe odd {} {}.\n", table, odd.size() == 1 ? "one out is" : "ones out are",
                     with_ranges(odd));
}

bool is_fleet_check(const Comparison& comparison) {
  std::set<std::string> machines;
  for (const Run& run : comparison.runs) {
    if (run.origin == Run::Origin::live) machines.insert(EngineName::machine_of(run.engine));
  }
  machines.erase("");
  return machines.size() > 2;
}

Fleet fleet_of(const Comparison& comparison) {
  std::vector<FleetMember> members;
  for (std::size_t i = 0; i < comparison.runs.size(); ++i) {
    const Run& run = comparison.runs[i];
    FleetMember member{run.engine, device_of(run.engine, run.title(), run.provenance),
                       twins_of(comparison, i), verdict_of(comparison, i)};
    for (const StageResult& stage : comparison.stages) {
      if (!member.remark.empty() || !member.verdict || passes(*member.verdict) ||
          stage.sides[i].verdict() != member.verdict)
        continue;
      const std::vector<std::string> causes = causes_of(comparison, i);
      member.remark =
          fmt::format("{} from the {} on{}{}.", member.verdict == Verdict::mismatch ? "Wrong" : "In doubt",
                      name_of(stage.stage), causes.empty() ? "" : ": ", listed(causes));
    }
    note_error(member, run.error);
    members.push_back(std::move(member));
  }
  return fleet_of_members(std::move(members));
}

Fleet fleet_of(const std::vector<Sweep>& sweeps) {
  std::vector<FleetMember> members;
  for (const Sweep& sweep : sweeps) {
    FleetMember member{
        sweep.engine, device_of(sweep.engine, sweep.label, sweep.provenance), {}, sweep.verdict()};
    for (const SweepPoint& point : sweep.points)
      std::ranges::copy(point.twins, std::back_inserter(member.twins));
    if (!passes(sweep.verdict())) member.remark = "It " + sweep.outcome();
    note_error(member, sweep.error);
    members.push_back(std::move(member));
  }
  return fleet_of_members(std::move(members));
}

}  // namespace fftscope
