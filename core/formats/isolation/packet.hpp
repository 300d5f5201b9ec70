#pragma once

#include <map>

#include "core/array/array.hpp"
#include "core/formats/input_file.hpp"

namespace fftscope {

/// Values on their way between two processes of the same build. Each comes out exactly as it went in.
class Packet {
 public:
  /// From this size on, an array's memory passes from one process to the other piece by piece, so that it is
  /// never held twice.
  static constexpr std::size_t large_bytes = std::size_t{256} << 20U;

  template <class... Values>
  static Packet of(Values... values) {
    Packet packet;
    packet.transfer_all(values...);
    return packet;
  }
  /// Nothing if the other process has gone.
  static std::optional<Packet> receive(int descriptor);

  /// The next of the values of a packet that was received.
  template <class Value>
  Value take() {
    Value value{};
    transfer(value);
    return value;
  }

  /// All that is sent but the arrays' elements.
  [[nodiscard]] std::string head() const;
  /// Lends the elements to a pipe, which saves a copy: the packet must live until they have been received.
  /// It empties large arrays. Only a reader sends like this, and it ends if the pipe fails.
  void send_with_arrays(int pipe) const;
  [[nodiscard]] bool has_large_array() const;

 private:
  struct Block {
    Storage storage;
    std::size_t bytes = 0;
  };

  // Each of these adds a value to a new packet, or takes it from one that was received. So a type lists its
  // fields once.
  void transfer_bytes(void* address, std::size_t count);
  void transfer(std::string& text);
  void transfer(Array& array);
  void transfer(ArrayMetadata& metadata);
  void transfer(Attribute& attribute);
  void transfer(AxisLabel& label);
  void transfer(SharedFile& file);
  void transfer(Source& source);
  void transfer(Variable& variable);
  void transfer_all(auto&... values) { (transfer(values), ...); }

  template <class Plain>
  requires std::is_trivially_copyable_v<Plain>
  void transfer(Plain& value) { transfer_bytes(&value, sizeof value); }

  template <class First, class Second>
  void transfer(std::pair<First, Second>& pair) {
    transfer_all(pair.first, pair.second);
  }

  template <class Item>
  void transfer(std::vector<Item>& items) {
    items.resize(transfer_count(items.size()));
    for (Item& item : items) transfer(item);
  }

  template <class Key, class Item>
  void transfer(std::map<Key, Item>& map) {
    std::vector<std::pair<Key, Item>> items(map.begin(), map.end());
    transfer(items);
    map = {items.begin(), items.end()};
  }

  template <class Item>
  void transfer(std::optional<Item>& item) {
    if (transfer_count(item ? 1 : 0) > 0) transfer(item ? *item : item.emplace(Item()));
  }

  std::size_t transfer_count(std::size_t count);

  bool is_received_ = false;
  std::string bytes_;
  std::vector<Block> blocks_;
  std::size_t bytes_taken_ = 0;
  std::size_t blocks_taken_ = 0;
};

}  // namespace fftscope
