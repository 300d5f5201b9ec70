#include "core/formats/pickle.hpp"
#include "core/formats/byte_order.hpp"

#include <fmt/format.h>

#include <bit>
#include <map>

namespace fftscope {

class Pickle::Parser {
 public:
  Parser(const InputFile& file, std::string_view bytes, std::deque<Value>& values)
      : file_(file), rest_(bytes), values_(values) {}

  const Value* parse() {
    for (auto opcode = number(1); opcode != '.'; opcode = number(1)) {
      if (!read_constant(opcode) && !read_container(opcode) && !read_object(opcode) &&
          !read_bookkeeping(opcode))
        file_.refuse(fmt::format(
            "has a pickle with the opcode {:#04x}, which no tensor needs: save the tensors with torch.save",
            opcode));
    }
    return pop();
  }

 private:
  using enum Value::Kind;
  using Items = std::vector<const Value*>;

  std::string_view take(std::uint64_t count) {
    if (count > rest_.size()) file_.refuse_damaged("its pickle ends too early");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::uint64_t number(std::uint64_t bytes) { return little_endian_from(take(bytes)); }

  std::string line() {
    const std::string_view whole = take(std::min(rest_.find('\n'), rest_.size()) + 1);
    return std::string(whole.substr(0, whole.size() - 1));
  }

  bool push(Value value) {
    stack_.push_back(&values_.emplace_back(std::move(value)));
    return true;
  }

  Value* top() {
    if (stack_.empty()) file_.refuse_damaged("its pickle takes more values than it has");
    return stack_.back();
  }

  Value* pop() {
    Value* value = top();
    stack_.pop_back();
    return value;
  }

  Items pop(std::size_t count) {
    Items items(count);
    for (auto item = items.rbegin(); item != items.rend(); ++item) *item = pop();
    return items;
  }

  Items pop_to_mark() {
    if (marks_.empty() || marks_.back() > stack_.size()) file_.refuse_damaged("its pickle lacks a mark");
    const std::size_t count = stack_.size() - marks_.back();
    marks_.pop_back();
    return pop(count);
  }

  bool extend(const Items& items) {
    top()->items.insert(top()->items.end(), items.begin(), items.end());
    return true;
  }

  bool push_signed(std::uint64_t bytes) {
    const std::uint64_t value = number(bytes);
    const bool is_negative = bytes > 0 && bytes < 8 && value >> (8 * bytes - 1) != 0;
    return push({integer, static_cast<Index>(is_negative ? value - (std::uint64_t{1} << 8 * bytes) : value)});
  }

  // Python's pickletools names the opcodes.
  bool read_constant(std::uint64_t opcode) {
    switch (opcode) {
      case 'N': return push({none});
      case 0x88: return push({integer, 1});
      case 0x89: return push({integer, 0});
      case 'K': return push({integer, static_cast<Index>(number(1))});
      case 'M': return push({integer, static_cast<Index>(number(2))});
      case 'J': return push_signed(4);
      case 0x8A: return push_signed(number(1));
      case 'G': return push({.kind = real, .real = std::bit_cast<double>(big_endian_from(take(8)))});
      case 'U':
      case 0x8C: return push({text, 0, std::string(take(number(1)))});
      case 'T':
      case 'X': return push({text, 0, std::string(take(number(4)))});
      case 'C': take(number(1)); return push({binary});
      case 'B': take(number(4)); return push({binary});
      case 0x8E:
      case 0x96: take(number(8)); return push({binary});
      default: return false;
    }
  }

  bool read_container(std::uint64_t opcode) {
    switch (opcode) {
      case ')':
      case ']':
      case 0x8F: return push({sequence});
      case '}': return push({dictionary});
      case 0x85:
      case 0x86:
      case 0x87: return push({.kind = sequence, .items = pop(opcode - 0x84)});
      case 't':
      case 0x91: return push({.kind = sequence, .items = pop_to_mark()});
      case 'a': return extend(pop(1));
      case 's': return extend(pop(2));
      case 'e':
      case 'u':
      case 0x90: return extend(pop_to_mark());
      default: return false;
    }
  }

  bool read_object(std::uint64_t opcode) {
    constexpr std::size_t longest_name = 200;
    constexpr std::size_t most_arguments = 16;
    switch (opcode) {
      case 'c': {
        const std::string module = line();
        return push({name, 0, module + "." + line()});
      }
      case 0x93: {
        const Items parts = pop(2);
        return push(
            {name, 0, parts[0]->text.substr(0, longest_name) + "." + parts[1]->text.substr(0, longest_name)});
      }
      case 'Q': return push({.kind = persistent_id, .items = pop(1)});
      case 'R':
      case 0x81: {
        const Items parts = pop(2);
        const Items& arguments = parts[1]->items;
        if (parts[0]->text == "collections.OrderedDict" && arguments.empty()) return push({dictionary});
        return push({call, 0, parts[0]->text.substr(0, longest_name),
                     arguments.size() > most_arguments ? Items() : arguments});
      }
      case 'b': pop(); return true;  // An object's state, which no tensor has.
      default: return false;
    }
  }

  bool read_bookkeeping(std::uint64_t opcode) {
    switch (opcode) {
      case 0x80: take(1); return true;
      case 0x95: take(8); return true;
      case '(': marks_.push_back(stack_.size()); return true;
      case 0x94: memo_.emplace(memo_.size(), top()); return true;
      case 'q':
      case 'r': memo_[number(opcode == 'q' ? 1 : 4)] = top(); return true;
      case 'h':
      case 'j': {
        const auto found = memo_.find(number(opcode == 'h' ? 1 : 4));
        if (found == memo_.end()) file_.refuse_damaged("its pickle refers to a value that it lacks");
        stack_.push_back(found->second);
        return true;
      }
      default: return false;
    }
  }

  const InputFile& file_;
  std::string_view rest_;
  std::deque<Value>& values_;
  std::vector<Value*> stack_;
  std::vector<std::size_t> marks_;
  std::map<std::uint64_t, Value*> memo_;
};

Pickle::Pickle(const InputFile& file, std::string_view bytes) : root_(Parser(file, bytes, values_).parse()) {}

}  // namespace fftscope
