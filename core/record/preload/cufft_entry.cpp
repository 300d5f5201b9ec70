/// cuFFT's functions, from version 10 on. Its enums are all int here, with the values of its headers.

#include <algorithm>

#include "core/record/preload/descriptor.hpp"
#include "core/record/preload/execution.hpp"
#include "core/record/preload/gpu_memory.hpp"
#include "core/record/preload/symbols.hpp"

namespace fftscope::record::cufft {
namespace {

/// One side of cuFFT's advanced layout, in elements. It has no lengths in the basic layout.
struct Embedding {
  std::vector<std::int64_t> lengths;
  std::int64_t stride = 1;
  std::int64_t distance = 0;
};

struct Geometry {
  /// Nothing for types that are unknown here.
  std::optional<Signature> signature;
  std::array<Embedding, 2> sides;
};

struct Plan {
  Geometry geometry;
  void* stream = nullptr;
  std::optional<Unjudged> obstacle;
  std::atomic<std::int64_t> executions = 0;
  std::atomic<int> running = 0;
};

using Plans = Registry<int, std::shared_ptr<Plan>>;

std::shared_ptr<Plan> fresh_plan(int handle) {
  auto plan = std::make_shared<Plan>();
  Plans::instance().set(handle, plan);
  return plan;
}

std::shared_ptr<Plan> plan_of(int handle) {
  const std::shared_ptr<Plan> plan = Plans::instance().get(handle);
  return plan ? plan : fresh_plan(handle);
}

/// From a cufftType.
std::optional<Signature> typed(int type) {
  constexpr unsigned double_bit = 0x40;
  const std::map<unsigned, Kind> kinds{{0x29, Kind::c2c}, {0x2a, Kind::r2c}, {0x2c, Kind::c2r}};
  const auto kind = kinds.find(type & ~double_bit);
  if (kind == kinds.end()) return std::nullopt;
  return Signature{Library::cufft, (type & double_bit) != 0 ? Number::f64 : Number::f32, kind->second};
}

/// From the cudaDataType of the input and of the output.
std::optional<Signature> typed(int input, int output) {
  struct Types {
    Number number;
    int real;
    int complex;
  };
  for (const auto& [number, real, complex] :
       {Types{Number::f32, 0, 4}, {Number::f64, 1, 5}, {Number::f16, 2, 6}, {Number::bf16, 14, 15}}) {
    if (input == complex && output == complex) return Signature{Library::cufft, number, Kind::c2c};
    if (input == real && output == complex) return Signature{Library::cufft, number, Kind::r2c};
    if (input == complex && output == real) return Signature{Library::cufft, number, Kind::c2r};
  }
  return std::nullopt;
}

template <class Integer>
struct Given {
  const Integer* lengths = nullptr;
  Integer stride = 1;
  Integer distance = 0;
};

template <class Integer>
Geometry advanced(std::optional<Signature> signature, int rank, const Integer* lengths, Integer batch,
                  Given<Integer> input = {}, Given<Integer> output = {}) {
  // What only one null embedding means is not documented.
  if (!signature || rank < 1 || rank > 3 || lengths == nullptr || batch < 1 ||
      (input.lengths == nullptr) != (output.lengths == nullptr))
    return {};
  signature->rank = rank;
  signature->batch = batch;
  std::copy_n(lengths, rank, signature->lengths.begin());
  const auto embedding = [&](const Given<Integer>& side) {
    return side.lengths != nullptr
               ? Embedding{{side.lengths, side.lengths + rank}, side.stride, side.distance}
               : Embedding();
  };
  return {signature, {embedding(input), embedding(output)}};
}

Geometry basic(int type, std::initializer_list<int> lengths, int batch = 1) {
  return advanced(typed(type), static_cast<int>(lengths.size()), lengths.begin(), batch);
}

Strided layout_of(const Signature& signature, const Embedding& embedding, Execution::Side side) {
  Strided layout{signature.number, is_complex(signature.kind, side)};
  layout.axes.resize(signature.rank + 1);
  std::int64_t stride = embedding.stride * layout.element_bytes();
  for (int axis = signature.rank; axis-- > 0;) {
    const std::int64_t points = signature.lengths.at(axis);
    const bool is_halved = signature.kind != Kind::c2c && axis + 1 == signature.rank;
    const std::int64_t length = is_halved && layout.is_complex ? points / 2 + 1 : points;
    const bool is_padded = is_halved && !layout.is_complex && signature.is_in_place;
    layout.axes[axis + 1] = {length, stride};
    stride *=
        !embedding.lengths.empty() ? embedding.lengths[axis] : (is_padded ? 2 * (points / 2 + 1) : length);
  }
  layout.axes[0] = {signature.batch,
                    embedding.lengths.empty() ? stride : embedding.distance * layout.element_bytes()};
  return layout;
}

std::array<Strided, 2> layouts_of(const Signature& signature, const Geometry& geometry) {
  return {layout_of(signature, geometry.sides[0], Execution::input),
          layout_of(signature, geometry.sides[1], Execution::output)};
}

std::string version_beside(const void* function) {
  const auto property = reinterpret_cast<int (*)(int, int*)>(symbol_beside(function, "cufftGetProperty"));
  std::string text = "cuFFT";
  for (int part = 0, number = 0; part < 3 && property != nullptr && property(part, &number) == 0; ++part)
    text += (part == 0 ? " " : ".") + std::to_string(number);
  return text;
}

/// An intercepted call, which can be passed on with the arguments that it came with.
struct Entry {
  Entry(const char* function_name, const void* return_address)
      : name(function_name), caller(return_address), function(original(name, caller)) {}

  template <class... Arguments>
  int pass_on(Arguments... arguments) const {
    return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
  }

  /// `handle` is read only after the call, which may make it. One that is made anew has no stream or callback
  /// yet.
  template <class... Arguments>
  int plan(const int* handle, bool is_new, const Geometry& geometry, Arguments... arguments) const {
    const int status = pass_on(arguments...);
    if (outermost && status == 0) (is_new ? fresh_plan(*handle) : plan_of(*handle))->geometry = geometry;
    if (Board* shared = board(); outermost && shared != nullptr && status != 0) ++shared->failed_plans;
    return status;
  }

  template <class... Arguments>
  int obstruct(int handle, Unjudged reason, Arguments... arguments) const {
    const int status = pass_on(handle, arguments...);
    if (outermost && status == 0) plan_of(handle)->obstacle = reason;
    return status;
  }

  /// Null if the plan's calls cannot be judged.
  [[nodiscard]] std::shared_ptr<Plan> judgeable(int handle) const {
    const std::shared_ptr<Plan> plan = outermost ? Plans::instance().get(handle) : nullptr;
    return plan && plan->geometry.signature && !plan->obstacle ? plan : nullptr;
  }

  /// A call that fails is worth telling of, though nothing is known of its plan.
  [[nodiscard]] int note_unjudgeable(int handle, int status) const {
    if (!outermost) return status;
    Execution failed{.start = {.signature = {Library::cufft}},
                     .read = [](auto, auto&) { return false; },
                     .run = [&] { return status; }};
    if (status != 0) return record(failed, name, caller);
    const std::shared_ptr<Plan> plan = Plans::instance().get(handle);
    count_unjudged(plan ? plan->obstacle.value_or(Unjudged::unknown_plan) : Unjudged::unknown_plan);
    return status;
  }

  template <class... Direction>
  int execute(int handle, void* input, void* output, Direction... direction) const {
    const auto run = [&] { return pass_on(handle, input, output, direction...); };
    const std::shared_ptr<Plan> plan = judgeable(handle);
    if (!plan) return note_unjudgeable(handle, run());
    const GpuAccess gpu(plan->stream, input);
    if (gpu.is_capturing()) {
      count_unjudged(Unjudged::graph_capture);
      return run();
    }
    const std::array buffers{input, output};
    Execution execution = execution_of(*plan, input, output, (0 + ... + direction) > 0, run);
    const std::array layouts = layouts_of(execution.start.signature, plan->geometry);
    for (const Execution::Side side : {Execution::output, Execution::input}) {
      if (const std::int64_t held = GpuAccess::room_at(buffers.at(side));
          held > 0 && held < layouts.at(side).span())
        execution.note_short_buffer(side, layouts.at(side).span(), held);
    }
    execution.read = [&](Execution::Side side, Bytes& dense) {
      return gpu.read(layouts.at(side), buffers.at(side), dense);
    };
    execution.write_output = [&](const Bytes& dense) { gpu.write(layouts[1], buffers[1], dense); };
    return recorded(*plan, execution);
  }

  /// cuFFT's own copy to the host puts a descriptor's values into natural order.
  template <class... Direction>
  int execute_on_gpus(int handle, Descriptor* input, Descriptor* output, Direction... direction) const {
    const auto run = [&] { return pass_on(handle, input, output, direction...); };
    const std::shared_ptr<Plan> plan = judgeable(handle);
    if (!plan || input == nullptr || output == nullptr) return note_unjudgeable(handle, run());
    const Signature& planned = *plan->geometry.signature;
    const bool is_single_1d = planned.rank == 1 && planned.batch == 1;
    if (std::max(input->format, output->format) > Descriptor::in_place_shuffled ||
        (is_single_1d && input->format != Descriptor::in_place)) {
      count_unjudged(Unjudged::multi_gpu);
      return run();
    }
    Execution execution = execution_of(*plan, input, output, (0 + ... + direction) > 0, run);
    const std::array layouts = layouts_of(execution.start.signature, plan->geometry);
    const auto copy =
        reinterpret_cast<int (*)(int, void*, void*, int)>(symbol_beside(function, "cufftXtMemcpy"));
    execution.read = [&](Execution::Side side, Bytes& dense) {
      constexpr int to_host = 1;
      Descriptor* spread = side == Execution::input ? input : output;
      Bytes natural(planned.batch * std::max(layouts[0].axes[0].stride, layouts[1].axes[0].stride));
      const auto download = [&] {
        if (planned.batch == 1 && planned.kind != Kind::c2c)
          return spread->read_slabs(
              layouts.at(planned.kind == Kind::r2c ? Execution::output : Execution::input), natural.data());
        return copy != nullptr && copy(handle, natural.data(), spread, to_host) == 0;
      };
      if (!spread->wait() || !download() || !spread->wait()) return false;
      Buffer{&layouts.at(side), natural.data()}.gather(dense);
      return true;
    };
    return recorded(*plan, execution);
  }

  Execution execution_of(Plan& plan, const void* input, const void* output, bool is_inverse,
                         std::function<int()> run) const {
    Execution execution{.start = {.signature = *plan.geometry.signature},
                        .earlier_executions = plan.executions++,
                        .input_address = input,
                        .run = std::move(run)};
    Signature& signature = execution.start.signature;
    signature.is_in_place = input == output;
    signature.is_inverse = signature.kind == Kind::c2c ? is_inverse : signature.kind == Kind::c2r;
    static const auto* const version = new std::string(version_beside(function));
    set_text(execution.start.library, *version);
    GpuAccess::describe(execution.start);
    return execution;
  }

  int recorded(Plan& plan, Execution& execution) const {
    execution.start.is_concurrent = plan.running++ > 0;
    const int status = record(execution, name, caller);
    --plan.running;
    return status;
  }

  const char* name;
  const void* caller;
  void* function;
  Outermost outermost;
};

using Long = long long;  // NOLINT(google-runtime-int): cuFFT's own type.

}  // namespace

// clang-format off
#define CUFFT FFTSCOPE_INTERCEPTS int
#define CALL Entry(__func__, FFTSCOPE_CALLER)

CUFFT cufftCreate(int* plan) { return CALL.plan(plan, true, {}, plan); }
CUFFT cufftPlan1d(int* plan, int a, int type, int batch) {
  return CALL.plan(plan, true, basic(type, {a}, batch), plan, a, type, batch);
}
CUFFT cufftPlan2d(int* plan, int a, int b, int type) { return CALL.plan(plan, true, basic(type, {a, b}), plan, a, b, type); }
CUFFT cufftPlan3d(int* plan, int a, int b, int c, int type) {
  return CALL.plan(plan, true, basic(type, {a, b, c}), plan, a, b, c, type);
}
CUFFT cufftPlanMany(int* plan, int rank, int* n, int* in_room, int in_stride, int in_distance, int* out_room,
                    int out_stride, int out_distance, int type, int batch) {
  return CALL.plan(plan, true,
      advanced<int>(typed(type), rank, n, batch, {in_room, in_stride, in_distance}, {out_room, out_stride, out_distance}),
      plan, rank, n, in_room, in_stride, in_distance, out_room, out_stride, out_distance, type, batch);
}
CUFFT cufftMakePlan1d(int plan, int a, int type, int batch, void* work) {
  return CALL.plan(&plan, false, basic(type, {a}, batch), plan, a, type, batch, work);
}
CUFFT cufftMakePlan2d(int plan, int a, int b, int type, void* work) {
  return CALL.plan(&plan, false, basic(type, {a, b}), plan, a, b, type, work);
}
CUFFT cufftMakePlan3d(int plan, int a, int b, int c, int type, void* work) {
  return CALL.plan(&plan, false, basic(type, {a, b, c}), plan, a, b, c, type, work);
}
CUFFT cufftMakePlanMany(int plan, int rank, int* n, int* in_room, int in_stride, int in_distance, int* out_room,
                        int out_stride, int out_distance, int type, int batch, void* work) {
  return CALL.plan(&plan, false,
      advanced<int>(typed(type), rank, n, batch, {in_room, in_stride, in_distance}, {out_room, out_stride, out_distance}),
      plan, rank, n, in_room, in_stride, in_distance, out_room, out_stride, out_distance, type, batch, work);
}
CUFFT cufftMakePlanMany64(int plan, int rank, Long* n, Long* in_room, Long in_stride, Long in_distance, Long* out_room,
                          Long out_stride, Long out_distance, int type, Long batch, void* work) {
  return CALL.plan(&plan, false,
      advanced<Long>(typed(type), rank, n, batch, {in_room, in_stride, in_distance}, {out_room, out_stride, out_distance}),
      plan, rank, n, in_room, in_stride, in_distance, out_room, out_stride, out_distance, type, batch, work);
}
CUFFT cufftXtMakePlanMany(int plan, int rank, Long* n, Long* in_room, Long in_stride, Long in_distance, int in_type,
                          Long* out_room, Long out_stride, Long out_distance, int out_type, Long batch, void* work,
                          int work_type) {
  return CALL.plan(&plan, false,
      advanced<Long>(typed(in_type, out_type), rank, n, batch, {in_room, in_stride, in_distance},
                     {out_room, out_stride, out_distance}),
      plan, rank, n, in_room, in_stride, in_distance, in_type, out_room, out_stride, out_distance, out_type, batch, work,
      work_type);
}
CUFFT cufftSetStream(int plan, void* stream) {
  const int status = CALL.pass_on(plan, stream);
  if (status == 0) plan_of(plan)->stream = stream;
  return status;
}
CUFFT cufftDestroy(int plan) {
  Plans::instance().erase(plan);
  return CALL.pass_on(plan);
}

CUFFT cufftXtSetCallback(int plan, void* routines, int type, void* data) {
  return CALL.obstruct(plan, Unjudged::callback, routines, type, data);
}
CUFFT cufftXtSetJITCallback(int plan, const char* name, void* code, std::size_t bytes, int type, void* data) {
  return CALL.obstruct(plan, Unjudged::callback, name, code, bytes, type, data);
}
// The headers of CUDA 12.6 to 12.9 rename cufftXtSetJITCallback to this.
CUFFT __cufftXtSetJITCallback_12_7(int plan, const char* name, void* code, std::size_t bytes, int type, void* data) {
  return CALL.obstruct(plan, Unjudged::callback, name, code, bytes, type, data);
}

CUFFT cufftExecC2C(int plan, void* in, void* out, int direction) { return CALL.execute(plan, in, out, direction); }
CUFFT cufftExecZ2Z(int plan, void* in, void* out, int direction) { return CALL.execute(plan, in, out, direction); }
CUFFT cufftXtExec(int plan, void* in, void* out, int direction) { return CALL.execute(plan, in, out, direction); }
CUFFT cufftExecR2C(int plan, void* in, void* out) { return CALL.execute(plan, in, out); }
CUFFT cufftExecC2R(int plan, void* in, void* out) { return CALL.execute(plan, in, out); }
CUFFT cufftExecD2Z(int plan, void* in, void* out) { return CALL.execute(plan, in, out); }
CUFFT cufftExecZ2D(int plan, void* in, void* out) { return CALL.execute(plan, in, out); }

#define ON_SEVERAL_GPUS(plan, in, out, ...) \
  return CALL.execute_on_gpus(plan, static_cast<Descriptor*>(in), static_cast<Descriptor*>(out) __VA_OPT__(,) __VA_ARGS__)
CUFFT cufftXtExecDescriptor(int plan, void* in, void* out, int direction) { ON_SEVERAL_GPUS(plan, in, out, direction); }
CUFFT cufftXtExecDescriptorC2C(int plan, void* in, void* out, int direction) { ON_SEVERAL_GPUS(plan, in, out, direction); }
CUFFT cufftXtExecDescriptorZ2Z(int plan, void* in, void* out, int direction) { ON_SEVERAL_GPUS(plan, in, out, direction); }
CUFFT cufftXtExecDescriptorR2C(int plan, void* in, void* out) { ON_SEVERAL_GPUS(plan, in, out); }
CUFFT cufftXtExecDescriptorC2R(int plan, void* in, void* out) { ON_SEVERAL_GPUS(plan, in, out); }
CUFFT cufftXtExecDescriptorD2Z(int plan, void* in, void* out) { ON_SEVERAL_GPUS(plan, in, out); }
CUFFT cufftXtExecDescriptorZ2D(int plan, void* in, void* out) { ON_SEVERAL_GPUS(plan, in, out); }
// clang-format on

}  // namespace fftscope::record::cufft
