#include "core/record/preload/call_stack.hpp"

#include <unwind.h>

#include <array>
#include <map>

#include "core/record/preload/loader.hpp"
#include "core/record/preload/per_thread.hpp"
#include "core/record/preload/python.hpp"

namespace fftscope::record {
namespace {

/// Enough to get out of the recorder, and of a large program's layers of wrappers.
constexpr std::size_t most_frames = 24;

struct ReturnAddresses {
  std::array<std::uintptr_t, most_frames> frames{};
  std::size_t count = 0;
};

ReturnAddresses unwound() {
  ReturnAddresses addresses;
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* result) {
        auto& [frames, count] = *static_cast<ReturnAddresses*>(result);
        frames.at(count++) = _Unwind_GetIP(context);
        return count < most_frames ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &addresses);
  return addresses;
}

std::string line_of(std::uintptr_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const Module module = module_of(reinterpret_cast<const void*>(address));
  if (module == nullptr || module == own_module()) return {};
  return path_of(module) + '\t' + std::to_string(address - module->l_addr) + '\n';
}

struct KnownCallers {
  std::uint64_t unloads = 0;
  std::map<std::uintptr_t, std::string> lines;
};

}  // namespace

std::string call_stack() {
  auto& known = per_thread<KnownCallers>();
  if (const std::uint64_t unloads = unload_count(); unloads != known.unloads) known = {unloads};
  const ReturnAddresses addresses = unwound();
  std::string text;
  for (std::size_t i = 0; i < addresses.count; ++i) {
    const auto [entry, is_new] = known.lines.try_emplace(addresses.frames.at(i));
    if (is_new) entry->second = line_of(entry->first);
    text += entry->second;
  }
  return text + python_stack();
}

}  // namespace fftscope::record
