#pragma once

#include <optional>
#include <string>

/// What Linux says of memory under /proc and /sys.
namespace fftscope {

/// The number after `key` in one of the kernel's status files; the first number if `key` is empty.
std::optional<double> kernel_figure(const std::string& path, std::string_view key = {});

/// How many more bytes the control groups of this process allow, in cgroup v1 or v2; infinity if none has a
/// limit. `root` is put before every path.
double room_in_control_groups(const std::string& root = "");

}  // namespace fftscope
