#include "core/record/preload/stand_in.hpp"

#include <unistd.h>

#include <cstdio>
#include <memory>
#include <utility>

#include "core/record/preload/cufft_calls.hpp"
#include "core/record/preload/fftw_calls.hpp"
#include "core/record/preload/link.hpp"
#include "core/record/preload/per_thread.hpp"
#include "core/record/preload/registry.hpp"

namespace fftscope::record {
namespace {

/// Libraries call their own public functions too. Only the outermost call is the program's.
thread_local const Function* running = nullptr;

Word call_with(void* address, const Words& words) {
  return std::apply(reinterpret_cast<Word (*)(FFTSCOPE_PARAMETERS)>(address), words);
}

Word dispatch(const Function& function, const Words& words) {
  InterceptedCall call(function, words);
  if (running == nullptr && board() != nullptr) {
    // A thread that was cancelled halfway through a message would leave it unfinished.
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    running = &function;
    try {
      function.handler(call);
    } catch (const std::bad_alloc&) {
      count_unjudged(Unjudged::no_memory);
    }
    call.pass_on();
    running = nullptr;
    pthread_setcancelstate(cancellation, nullptr);
  }
  return call.finish();
}

const Function& function_called_from(const void* return_address, const char* name) {
  Module module = module_of(return_address);
  // The function that is running has passed its work on by a tail call.
  if (module == own_module() && running != nullptr) module = running->library.module;
  void* address = definition_called_from(module, name);
  if (address == nullptr) {
    std::fprintf(stderr, "%s: symbol lookup error: undefined symbol: %s\n", program_invocation_name, name);
    _exit(127);
  }
  return Function::at(address, name);
}

/// Which function each of this thread's callers has reached.
struct Bindings {
  std::uint64_t unloads = 0;
  std::map<std::tuple<const char*, const void*, const Function*>, const Function*> functions;
};

constexpr std::size_t most_stand_ins = 512;
std::array<std::atomic<const Function*>, most_stand_ins> looked_up{};

template <std::size_t Slot>
Word stand_in(FFTSCOPE_PARAMETERS) {
  return dispatch(*looked_up[Slot], FFTSCOPE_WORDS);
}

constexpr auto stand_ins = []<std::size_t... Slot>(std::index_sequence<Slot...>) {
  return std::array<Word (*)(FFTSCOPE_PARAMETERS), most_stand_ins>{&stand_in<Slot>...};
}
(std::make_index_sequence<most_stand_ins>());

}  // namespace

const Function& Function::at(void* address, const char* name) {
  using Known = Registry<std::pair<void*, std::string>, const Function*>;
  const Module module = module_of(address);
  const Function* function = Known::get({address, name});
  if (function == nullptr || function->library.module != module) {
    const bool is_cufft = std::string_view(name).find("cufft") != std::string_view::npos;
    function = new Function{name, address, FftLibrary::of(module),
                            is_cufft ? cufft::handler_of(name) : fftw::handler_of(name)};
    Known::set({address, name}, function);
  }
  return *function;
}

Word InterceptedCall::pass_on() {
  if (!result_) {
    errno = errno_;
    result_ = call_with(function.address, words_);
    errno_ = errno;
  }
  return *result_;
}

Word InterceptedCall::finish() {
  const Word result = pass_on();
  errno = errno_;
  return result;
}

Word intercept(const char* name, const void* return_address, const Words& words) {
  const int errno_before = errno;
  const Function* function = nullptr;
  try {
    auto& bindings = per_thread<Bindings>();
    if (const std::uint64_t unloads = unload_count(); unloads != bindings.unloads) bindings = {unloads};
    const Function*& bound = bindings.functions[{name, return_address, running}];
    if (bound == nullptr) bound = &function_called_from(return_address, name);
    function = bound;
  } catch (const std::bad_alloc&) {
    count_unjudged(Unjudged::no_memory);
    return call_with(definition_for(module_of(return_address), name), words);
  }
  errno = errno_before;
  return dispatch(*function, words);
}

void* stand_in_for(const Function& function) {
  for (std::size_t slot = 0; slot < most_stand_ins; ++slot) {
    const Function* holder = nullptr;
    if (looked_up.at(slot).compare_exchange_strong(holder, &function) || holder == &function)
      return reinterpret_cast<void*>(stand_ins.at(slot));
  }
  count_unseen_process();
  return function.address;
}

bool is_inside_library() { return running != nullptr; }

}  // namespace fftscope::record
