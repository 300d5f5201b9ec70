#include "core/system/kernel_files.hpp"

#include <algorithm>
#include <fstream>
#include <limits>

#include "core/array/words.hpp"

namespace fftscope {

std::optional<double> kernel_figure(const std::string& path, std::string_view key) {
  std::ifstream file(path);
  std::string word;
  while (!key.empty() && file >> word && word != key) continue;
  return file >> word ? to_number(word) : std::nullopt;
}

double room_in_control_groups(const std::string& root) {
  double room = std::numeric_limits<double>::infinity();
  std::ifstream memberships(root + "/proc/self/cgroup");
  // Each line is NUMBER:CONTROLLERS:GROUP, and that of v2 has no controllers.
  for (std::string line; std::getline(memberships, line);) {
    const std::vector<std::string> fields = split(line, ':');
    if (fields.size() < 3) continue;
    const bool is_v1 = !fields[1].empty();
    if (is_v1 && std::ranges::count(split(fields[1], ','), "memory") == 0) continue;
    const std::string mount = root + (is_v1 ? "/sys/fs/cgroup/memory" : "/sys/fs/cgroup");
    // Batch systems put their limit on a group above the process's own, and containers on the root.
    for (std::string folder = mount + line.substr(line.find(':', line.find(':') + 1) + 1);
         folder.size() >= mount.size(); folder.erase(folder.rfind('/'))) {
      if (const auto limit = kernel_figure(folder + (is_v1 ? "/memory.limit_in_bytes" : "/memory.max")))
        room = std::min(
            room, *limit - kernel_figure(folder + "/memory.stat", is_v1 ? "total_rss" : "anon").value_or(0));
    }
  }
  return room;
}

}  // namespace fftscope
