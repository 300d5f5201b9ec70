#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace fftscope::ui {

/// Moves one item so that it ends up at index `to`. The others keep their order.
template <class Item>
void moveItem(std::vector<Item>& items, std::size_t from, std::size_t to) {
  Item moved = std::move(items.at(from));
  items.erase(items.begin() + static_cast<std::ptrdiff_t>(from));
  items.insert(items.begin() + static_cast<std::ptrdiff_t>(to), std::move(moved));
}

}  // namespace fftscope::ui
