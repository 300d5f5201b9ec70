#include "core/record/preload/fftw_calls.hpp"

#include <malloc.h>

#include <memory>
#include <set>

#include "core/record/preload/fftw_mpi.hpp"
#include "core/record/preload/gpu_arrays.hpp"
#include "core/record/preload/registry.hpp"
#include "core/record/preload/wiped_arrays.hpp"

namespace fftscope::record::fftw {
namespace {

constexpr unsigned unaligned_flag = 1U << 1U;
constexpr unsigned estimate_flag = 1U << 6U;
constexpr unsigned wisdom_only_flag = 1U << 21U;

struct Plan {
  explicit Plan(const Problem& asked) : problem(asked) {}

  const Problem problem;
  std::atomic<std::int64_t> executions = 0;
};

using Plans = Registry<const void*, std::shared_ptr<Plan>>;
/// The sizes of the blocks from fftw_malloc.
using Blocks = Registry<const void*, std::int64_t>;

/// The size of the block from fftw_malloc that a buffer is, if its plan spans more than that; otherwise zero.
std::int64_t size_if_short(const Buffer& buffer) {
  const std::int64_t held = Blocks::get(buffer.start);
  const std::int64_t needed = buffer.layout->span();
  // A block that went to free() is still listed, and its address may be that of a larger one by now.
  const bool is_short =
      held > 0 && held < needed && buffer.imaginary == nullptr && buffer.layout->dense_bytes() > 0 &&
      static_cast<std::int64_t>(malloc_usable_size(buffer.start)) < std::max(needed, held + 64);
  return is_short ? held : 0;
}

/// FFTW's own test of whether vector instructions can be used.
bool is_aligned(const void* address) { return reinterpret_cast<std::uintptr_t>(address) % 16 == 0; }

/// Threads may share one of FFTW's plans, as long as each has arrays of its own.
class RunningPlan {
 public:
  RunningPlan(const Plan* plan, const void* output) : key_(plan, output) {
    is_shared = All::with([this](auto& all) {
      all.insert(key_);
      return all.count(key_) > 1;
    });
  }
  RunningPlan(const RunningPlan&) = delete;
  RunningPlan& operator=(const RunningPlan&) = delete;
  ~RunningPlan() {
    All::with([this](auto& all) { all.erase(all.find(key_)); });
  }

  bool is_shared = false;

 private:
  using Key = std::pair<const Plan*, const void*>;
  using All = Guarded<std::multiset<Key>>;
  Key key_;
};

class OwnArrays : public HostArrays {
 public:
  explicit OwnArrays(const std::array<Buffer, 2>& buffers) : buffers_(buffers) {}

  std::optional<Buffer> fetch(Side side) override {
    const Buffer& buffer = buffers_.at(side);
    return buffer.start != nullptr || buffer.layout->dense_bytes() == 0 ? std::optional(buffer)
                                                                        : std::nullopt;
  }

 private:
  std::array<Buffer, 2> buffers_;
};

/// Fortran passes a plan by its address.
const void* next_plan(InterceptedCall& call, const FunctionName& name) {
  return name.is_fortran ? *call.next<const void* const*>() : call.next<const void*>();
}

void make_plan(const FunctionName& name, InterceptedCall& call) {
  const auto* const result = name.is_fortran ? call.next<const void* const*>() : nullptr;
  const auto plan =
      std::make_shared<Plan>(name.is_mpi ? distributed_problem_of(call, name) : problem_of(call, name));
  const Problem& problem = plan->problem;
  std::vector<PlannedArray> arrays;
  if (call.function.library.is_fftw_itself && (problem.flags & (estimate_flag | wisdom_only_flag)) == 0 &&
      !name.is_mpi && !problem.obstacle && !problem.is_no_transform) {
    for (const Side side : both_sides) {
      if (const Buffer buffer = problem.buffer(problem.arrays, side); size_if_short(buffer) == 0)
        arrays.emplace_back(buffer);
    }
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const void* returned = reinterpret_cast<const void*>(call.pass_on());
  const void* made = result != nullptr ? *result : returned;
  if (made == nullptr) return;
  Plans::set(made, plan);
  for (const PlannedArray& array : arrays) array.mark_if_wiped();
}

/// The demands that FFTW makes, and other libraries with its interface do not.
void note_broken_contract(Execution& execution, const Problem& problem,
                          const std::array<Buffer, 2>& buffers) {
  Misuse& misuse = execution.start.misuse;
  const auto& planned = problem.arrays.values;
  for (const Side side : {output_side, input_side}) {
    const Buffer& buffer = buffers.at(side);
    misuse.is_misaligned |= (problem.flags & unaligned_flag) == 0 &&
                            problem.signature.number <= Number::f64 && is_aligned(planned.at(side)) &&
                            !is_aligned(buffer.start);
    if (const std::int64_t held = size_if_short(buffer); held > 0)
      execution.note_short_buffer(side, buffer.layout->span(), held);
  }
  misuse.has_other_placement = (planned[0] == planned[1]) != execution.start.signature.is_in_place;
  misuse.was_overwritten_by_planner = misuse.bytes_needed == 0 && take_wiping_marks(buffers[input_side]);
  forget_wiping_marks(buffers[output_side]);
}

void execute_plan(const FunctionName& name, InterceptedCall& call) {
  const std::shared_ptr<Plan> plan = Plans::get(next_plan(call, name));
  if (plan && plan->problem.is_no_transform) return;
  ++executions_in_thread;
  if (!plan) return count_unjudged(Unjudged::unknown_plan);
  const Problem& problem = plan->problem;
  if (problem.obstacle) return problem.share.rank == 0 ? count_unjudged(*problem.obstacle) : void();

  const Arrays used = name.family == FunctionName::Family::none ? problem.arrays : Arrays::from(call, name);
  const std::array buffers{problem.buffer(used, input_side), problem.buffer(used, output_side)};
  Execution execution(call, problem.signature, used.values[0], used.values[1], plan->executions++);
  execution.start.share = problem.share;
  execution.start.share.execution += execution.earlier_executions;
  const RunningPlan running(plan.get(), used.values[output_side]);
  execution.start.misuse.is_concurrent = running.is_shared;
  const FftLibrary& library = call.function.library;
  if (library.is_fftw_itself) note_broken_contract(execution, problem, buffers);
  if (!execution.is_to_be_judged()) return void(call.pass_on());

  if (library.takes_gpu_memory) GpuAccess::describe(execution.start);
  if (library.takes_gpu_memory && (is_on_gpu(used.values[0]) || is_on_gpu(used.values[1]))) {
    const GpuAccess gpu(nullptr, used.values[0]);
    GpuArrays arrays(gpu, buffers);
    return execution.record(arrays);
  }
  OwnArrays arrays(buffers);
  execution.record(arrays);
}

void allocate_block(const FunctionName& name, InterceptedCall& call) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto* block = reinterpret_cast<const void*>(call.pass_on());
  // Other libraries have allocators of their own.
  if (block != nullptr && call.function.library.is_fftw_itself)
    Blocks::set(block, call.next<std::int64_t>() * name.unit_bytes);
}

}  // namespace

Handler handler_of(std::string_view name) {
  return [parsed = FunctionName(name)](InterceptedCall& call) {
    switch (parsed.action) {
      case FunctionName::Action::plan: return make_plan(parsed, call);
      case FunctionName::Action::execute: return execute_plan(parsed, call);
      case FunctionName::Action::destroy_plan: return Plans::erase(next_plan(call, parsed));
      case FunctionName::Action::allocate: return allocate_block(parsed, call);
      case FunctionName::Action::free: return Blocks::erase(call.next<const void*>());
    }
  };
}

}  // namespace fftscope::record::fftw
