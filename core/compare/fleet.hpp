#pragma once

#include "core/compare/sweep.hpp"

namespace fftscope {

/// Many engines that did the same work, grouped by what they gave.
struct Fleet {
  struct Group {
    std::vector<std::string> engines;
    /// Groups with the same number gave the same bits. Zero if these gave no whole result.
    int result = 0;
    /// The library, the device and the driver.
    std::string device;
    /// Nothing if they could not finish, and gave nothing wrong before that.
    std::optional<Verdict> verdict;
    /// What is wrong or odd about them; empty if nothing is.
    std::string remark;
  };

  /// Those that failed or were lost, and those whose bits differ from most others of their own kind. None if
  /// that holds for all.
  [[nodiscard]] std::vector<std::string> odd_ones_out() const;
  /// A table, and a sentence that names the odd ones out.
  [[nodiscard]] std::string text() const;

  /// The largest first.
  std::vector<Group> groups;
};

/// Whether its engines are on so many machines that a table serves better than a line for each.
bool is_fleet_check(const Comparison& comparison);
Fleet fleet_of(const Comparison& comparison);
Fleet fleet_of(const std::vector<Sweep>& sweeps);

}  // namespace fftscope
