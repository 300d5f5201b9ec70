#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Many names in few characters, as Slurm writes them: `node[01-04,09]/cuda:0`.
namespace fftscope {

/// Every name that `text` stands for. A library's path is left as it is. Throws InputError for a range that
/// runs backwards or is too long.
std::vector<std::string> expand_ranges(const std::string& text);
/// The same for a list with commas.
std::vector<std::string> expand_list(std::string_view text);
/// Joins the names that differ only in the last number before their first slash.
std::string with_ranges(const std::vector<std::string>& names);

}  // namespace fftscope
