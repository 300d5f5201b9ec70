#pragma once

#include <deque>

#include "core/formats/input_file.hpp"

namespace fftscope {

/// A Python pickle as inert data. Where Python would import a name or call it, this only records the name and
/// the arguments, so nothing in a pickle is ever run.
class Pickle {
 public:
  struct Value {
    enum class Kind { none, integer, real, text, binary, name, sequence, dictionary, call, persistent_id };

    Kind kind = Kind::none;
    Index integer = 0;
    /// Of a name or a call, as "module.name".
    std::string text;
    /// A sequence's items, a call's arguments, or a dictionary's keys and values in turn. They can form
    /// cycles.
    std::vector<const Value*> items;
    double real = 0;
  };

  /// `bytes` came from `file`. Reads the binary protocols, 2 to 5.
  Pickle(const InputFile& file, std::string_view bytes);

  [[nodiscard]] const Value& root() const { return *root_; }

 private:
  class Parser;

  std::deque<Value> values_;
  const Value* root_ = nullptr;
};

}  // namespace fftscope
