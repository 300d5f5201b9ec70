#include "core/record/preload/cufft_calls.hpp"

#include <pthread.h>

#include <memory>

#include "core/record/preload/cufft_geometry.hpp"
#include "core/record/preload/descriptor.hpp"
#include "core/record/preload/gpu_arrays.hpp"
#include "core/record/preload/gpu_queue.hpp"
#include "core/record/preload/registry.hpp"

namespace fftscope::record::cufft {
namespace {

struct Plan {
  std::optional<Geometry> geometry;
  std::optional<Unjudged> obstacle;
  std::atomic<void*> stream = nullptr;
  /// Null while it is cuFFT's own.
  std::atomic<void*> work_area = nullptr;
  /// The library's cufftGetSize.
  int (*work_size)(int, std::size_t*) = nullptr;
  std::atomic<std::int64_t> executions = 0;
  std::atomic<int> running = 0;
};

/// Each cuFFT in a process numbers its own handles.
using Plans = Registry<std::pair<Module, int>, std::shared_ptr<Plan>>;

std::pair<Module, int> key_of(const InterceptedCall& call, int handle) {
  return {call.function.library.module, handle};
}

bool succeeds(InterceptedCall& call) { return static_cast<int>(call.pass_on()) == 0; }

std::shared_ptr<Plan> plan_of(const InterceptedCall& call, int handle) {
  std::shared_ptr<Plan> plan = Plans::get(key_of(call, handle));
  if (!plan) Plans::set(key_of(call, handle), plan = std::make_shared<Plan>());
  return plan;
}

void make_plan(InterceptedCall& call) {
  const bool makes_handle = call.function.name.find("MakePlan") == std::string::npos;
  const int* made = makes_handle ? call.next<const int*>() : nullptr;
  const int given = makes_handle ? 0 : call.next<int>();
  const std::optional<Geometry> geometry = Geometry::from(call);
  Board* shared = board();
  if (shared == nullptr) return;
  if (!succeeds(call)) return void(++shared->failed_plans);
  if (makes_handle) Plans::erase(key_of(call, *made));
  const std::shared_ptr<Plan> plan = plan_of(call, makes_handle ? *made : given);
  plan->geometry = geometry;
  plan->work_size = reinterpret_cast<decltype(Plan::work_size)>(
      symbol_beside(call.function.library.module, "cufftGetSize"));
  if (!geometry || shared->has_replies) return;
  const auto [input, output] = geometry->layouts(false);
  const GpuAccess gpu(nullptr, nullptr);
  prepare_queue(2 * (input.span() + output.span()));
}

/// For a function that takes a handle and a pointer.
Handler setter_of(std::atomic<void*> Plan::*setting) {
  return [setting](InterceptedCall& call) {
    const int handle = call.next<int>();
    if (succeeds(call)) (*plan_of(call, handle)).*setting = call.next<void*>();
  };
}

void set_callback(InterceptedCall& call) {
  if (succeeds(call)) plan_of(call, call.next<int>())->obstacle = Unjudged::callback;
}

/// How the function of a plan's own type ends: "C2C" or "D2Z".
std::string_view type_name(const Signature& signature) {
  constexpr std::array names{"C2C", "R2C", "C2R", "Z2Z", "D2Z", "Z2D"};
  return signature.number > Number::f64
             ? ""
             : names.at(static_cast<int>(signature.kind) + (signature.number == Number::f64 ? 3 : 0));
}

WorkArea work_area_of(const Plan& plan, int handle) {
  constexpr std::uintptr_t legacy_stream = 1;
  constexpr std::uintptr_t stream_of_thread = 2;
  std::size_t bytes = 0;
  if (plan.work_size == nullptr || plan.work_size(handle, &bytes) != 0 || bytes == 0) return {};
  auto stream = std::max(legacy_stream, reinterpret_cast<std::uintptr_t>(plan.stream.load()));
  if (stream == stream_of_thread) stream = pthread_self();
  const void* own = plan.work_area;
  return own != nullptr ? WorkArea{reinterpret_cast<std::uintptr_t>(own), bytes, stream}
                        : WorkArea{reinterpret_cast<std::uintptr_t>(&plan), 1, stream};
}

void execute_on_one_gpu(Execution& execution, const Plan& plan, int handle,
                        const std::array<std::byte*, 2>& addresses) {
  const GpuAccess gpu(plan.stream, addresses[input_side]);
  if (gpu.is_capturing()) return count_unjudged(Unjudged::graph_capture);
  const std::array layouts = plan.geometry->layouts(execution.start.signature.is_in_place);
  const std::array buffers{Buffer{layouts.data(), addresses[0]}, Buffer{&layouts[1], addresses[1]}};
  for (const Side side : {output_side, input_side}) {
    const std::int64_t needed = layouts.at(side).span();
    if (const std::int64_t held = room_at(addresses.at(side), needed); held > 0 && held < needed)
      execution.note_short_buffer(side, needed, held);
  }
  if (!execution.is_to_be_judged()) return;
  GpuAccess::describe(execution.start);
  // The driver would take an address that it does not know for the host's, and crash on a wrong one.
  const bool is_known = room_at(addresses[0], 1) > 0 && room_at(addresses[1], 1) > 0;
  if (!execution.has_readable_arrays() || !is_known) return execution.record_without_arrays();
  if (!execution.start.waits_for_reply)
    return record_queued(execution, gpu, buffers, work_area_of(plan, handle));
  GpuArrays arrays(gpu, buffers);
  execution.record(arrays);
}

void execute_on_gpus(Execution& execution, const Plan& plan, int handle,
                     const std::array<std::byte*, 2>& addresses) {
  const std::array descriptors{reinterpret_cast<Descriptor*>(addresses[0]),
                               reinterpret_cast<Descriptor*>(addresses[1])};
  const Signature& signature = execution.start.signature;
  const bool is_single_1d = signature.rank == 1 && signature.batch == 1;
  if (std::max(descriptors[0]->format, descriptors[1]->format) > Descriptor::in_place_shuffled ||
      (is_single_1d && descriptors[input_side]->format != Descriptor::in_place))
    return count_unjudged(Unjudged::multi_gpu);
  if (!execution.is_to_be_judged()) return;
  GpuAccess::describe(execution.start);
  execution.start.waits_for_reply = false;
  const std::array layouts = plan.geometry->layouts(signature.is_in_place);
  DescriptorArrays arrays(execution, handle, descriptors, layouts);
  execution.record(arrays);
}

/// A call that fails is worth telling of, though nothing is known of its plan.
void execute_unknown(InterceptedCall& call, Unjudged reason) {
  if (succeeds(call)) return count_unjudged(reason);
  Execution failed(call, {Library::cufft}, nullptr, &call, 0);
  if (failed.is_to_be_judged()) failed.record_without_arrays();
}

void execute(InterceptedCall& call) {
  ++executions_in_thread;
  const int handle = call.next<int>();
  const std::array addresses{call.next<std::byte*>(), call.next<std::byte*>()};
  const std::shared_ptr<Plan> plan = Plans::get(key_of(call, handle));
  if (!plan || !plan->geometry || plan->obstacle || addresses[0] == nullptr || addresses[1] == nullptr)
    return execute_unknown(call,
                           plan ? plan->obstacle.value_or(Unjudged::unknown_plan) : Unjudged::unknown_plan);

  Execution execution(call, plan->geometry->signature, addresses[0], addresses[1], plan->executions++);
  Signature& signature = execution.start.signature;
  const std::string_view name = call.function.name;
  const std::string_view type = name.substr(name.size() - 3);
  execution.start.misuse.has_other_type = type[1] == '2' && type != type_name(signature);
  signature.is_inverse = signature.kind == Kind::c2c ? call.next<int>() > 0 : signature.kind == Kind::c2r;
  execution.start.misuse.is_concurrent = plan->running++ > 0;
  const std::unique_ptr<Plan, void (*)(Plan*)> running(plan.get(), [](Plan* ended) { --ended->running; });
  (name.find("Descriptor") != std::string_view::npos ? execute_on_gpus : execute_on_one_gpu)(
      execution, *plan, handle, addresses);
  call.pass_on();
}

}  // namespace

Handler handler_of(std::string_view name) {
  const auto has = [name](std::string_view part) { return name.find(part) != std::string_view::npos; };
  if (has("Exec")) return execute;
  if (has("Callback")) return set_callback;
  if (has("SetStream")) return setter_of(&Plan::stream);
  if (has("SetWorkArea")) return setter_of(&Plan::work_area);
  if (has("Destroy")) return [](InterceptedCall& call) { Plans::erase(key_of(call, call.next<int>())); };
  return make_plan;
}

}  // namespace fftscope::record::cufft
