#include "core/record/preload/fftw_plans.hpp"

#include <malloc.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/record/preload/symbols.hpp"

namespace fftscope::record::fftw {
namespace {

constexpr unsigned unaligned_flag = 1U << 1U;
constexpr unsigned estimate_flag = 1U << 6U;
constexpr unsigned wisdom_only_flag = 1U << 21U;

struct Plan {
  Signature signature;
  std::optional<Unjudged> obstacle;
  std::array<Strided, 2> layouts;
  Arrays arrays;
  bool needs_alignment = true;
  std::optional<std::uint64_t> left_by_planner;
  std::atomic<std::int64_t> executions = 0;
  /// The outputs that threads are writing with it now.
  std::mutex mutex;
  std::multiset<const void*> running;
};

using Plans = Registry<const void*, std::shared_ptr<Plan>>;
using Blocks = Registry<const void*, std::size_t>;

Strided layout_of(const Problem& problem, Execution::Side side) {
  Strided layout{problem.number, is_complex(*problem.kind, side)};
  const bool is_split = (side == Execution::input ? problem.arrays.imaginary_input
                                                  : problem.arrays.imaginary_output) != nullptr;
  const std::int64_t unit = is_split ? bytes_of(problem.number) : layout.element_bytes();
  for (const Dimensions* group : {&problem.batch, &problem.axes}) {
    for (const auto& axis : *group)
      layout.axes.push_back(
          {axis.length, unit * (side == Execution::input ? axis.input_stride : axis.output_stride)});
  }
  if (layout.is_complex && problem.kind != Kind::c2c)
    layout.axes.back().length = layout.axes.back().length / 2 + 1;
  return layout;
}

void describe(Plan& plan, const Problem& problem) {
  const auto is_empty = [](const auto& axis) { return axis.length < 1; };
  // With no axes, FFTW only copies or transposes.
  if (!problem.kind || problem.kind == Kind::dht || problem.axes.empty() || problem.axes.size() > most_axes ||
      (problem.axes.size() > 1 && (problem.kind == Kind::r2hc || problem.kind == Kind::hc2r)) ||
      std::ranges::any_of(problem.axes, is_empty) || std::ranges::any_of(problem.batch, is_empty)) {
    plan.obstacle = Unjudged::other_kind;
    return;
  }
  plan.signature = {.number = problem.number,
                    .kind = *problem.kind,
                    .is_inverse = problem.sign > 0 || problem.kind == Kind::c2r || problem.kind == Kind::hc2r,
                    .rank = static_cast<int>(problem.axes.size())};
  std::ranges::transform(problem.axes, plan.signature.lengths.begin(), &Dimension<std::int64_t>::length);
  for (const auto& axis : problem.batch) plan.signature.batch *= axis.length;
  plan.layouts = {layout_of(problem, Execution::input), layout_of(problem, Execution::output)};
  plan.arrays = problem.arrays;
  plan.needs_alignment = (problem.flags & unaligned_flag) == 0;
}

Buffer buffer_of(const Plan& plan, const Arrays& arrays, Execution::Side side) {
  const auto bytes = [](void* address) { return static_cast<std::byte*>(address); };
  return side == Execution::input
             ? Buffer{plan.layouts.data(), bytes(arrays.input), bytes(arrays.imaginary_input)}
             : Buffer{&plan.layouts[1], bytes(arrays.output), bytes(arrays.imaginary_output)};
}

/// The size of the block from fftw_malloc that a buffer is, if its plan spans more than that; otherwise zero.
std::int64_t size_if_short(const Buffer& buffer) {
  const auto held = static_cast<std::int64_t>(Blocks::instance().get(buffer.start));
  const std::int64_t needed = buffer.layout->span();
  // A block that went to free() is still listed, and its address may be that of a larger one by now.
  const bool is_short =
      held > 0 && held < needed && buffer.imaginary == nullptr &&
      static_cast<std::int64_t>(malloc_usable_size(buffer.start)) < std::max(needed, held + 64);
  return is_short ? held : 0;
}

/// Memory that was never filled holds zeros, or an allocator's pointers, which read as subnormal numbers.
template <class Real>
bool looks_filled(const Bytes& dense) {
  const std::span parts(reinterpret_cast<const Real*>(dense.data()), dense.size() / sizeof(Real));
  const auto ordinary = std::ranges::count_if(parts, [](Real part) { return std::isnormal(part); });
  return 4 * ordinary >= std::ssize(parts) &&
         ordinary + std::ranges::count(parts, Real()) == std::ssize(parts);
}

/// FFTW's own test of whether vector instructions can be used.
bool is_aligned(const void* address) { return reinterpret_cast<std::uintptr_t>(address) % 16 == 0; }

}  // namespace

Problem embedded(Problem problem, int rank, const int* lengths, int count, Embedding input,
                 Embedding output) {
  if (!problem.kind || rank < 1 || rank > most_axes) return problem;
  const bool is_halved = problem.kind == Kind::r2c || problem.kind == Kind::c2r;
  const auto room = [&](const Embedding& embedding, Execution::Side side, int axis) -> std::int64_t {
    if (embedding.lengths != nullptr) return embedding.lengths[axis];
    if (!is_halved || axis + 1 < rank) return lengths[axis];
    const std::int64_t bins = lengths[axis] / 2 + 1;
    if (is_complex(*problem.kind, side)) return bins;
    return problem.arrays.input == problem.arrays.output ? 2 * bins : lengths[axis];
  };
  problem.axes.resize(rank);
  std::array<std::int64_t, 2> strides{input.stride, output.stride};
  for (int axis = rank; axis-- > 0;) {
    problem.axes[axis] = {lengths[axis], strides[0], strides[1]};
    strides = {strides[0] * room(input, Execution::input, axis),
               strides[1] * room(output, Execution::output, axis)};
  }
  problem.batch = {{count, input.distance, output.distance}};
  return problem;
}

std::optional<Kind> common_kind(int rank, const int* kinds) {
  constexpr int last_kind = 10;
  if (rank < 1 || kinds[0] < 0 || kinds[0] > last_kind || std::count(kinds, kinds + rank, kinds[0]) < rank)
    return std::nullopt;
  return static_cast<Kind>(static_cast<int>(Kind::r2hc) + kinds[0]);
}

void* plan(const Problem& problem, const std::function<void*()>& planner) {
  const auto known = std::make_shared<Plan>();
  describe(*known, problem);
  const Buffer input = buffer_of(*known, problem.arrays, Execution::input);
  const bool measures = (problem.flags & (estimate_flag | wisdom_only_flag)) == 0;
  Bytes before;
  if (measures && !known->obstacle && input.start != nullptr && size_if_short(input) == 0)
    input.gather(before);
  void* made = planner();
  if (made == nullptr) return made;
  if (!before.empty() &&
      (problem.number == Number::f32 ? looks_filled<float>(before) : looks_filled<double>(before))) {
    Bytes after;
    input.gather(after);
    if (after != before) known->left_by_planner = hash_of(after);
  }
  Plans::instance().set(made, known);
  return made;
}

void forget_plan(const void* plan) { Plans::instance().erase(plan); }

void execute(const void* plan, const std::optional<Arrays>& arrays, const std::function<void()>& run,
             const void* library, const char* function, const void* caller) {
  const std::shared_ptr<Plan> known = Plans::instance().get(plan);
  if (!known || known->obstacle) {
    count_unjudged(known ? *known->obstacle : Unjudged::unknown_plan);
    return run();
  }
  const Arrays used = arrays.value_or(known->arrays);
  const std::array buffers{buffer_of(*known, used, Execution::input),
                           buffer_of(*known, used, Execution::output)};
  Execution execution{.start = {.signature = known->signature},
                      .earlier_executions = known->executions++,
                      .input_address = used.input};
  CallStart& start = execution.start;
  start.signature.is_in_place = used.input == used.output;
  static const auto* const version = static_cast<const char*>(
      symbol_beside(library, start.signature.number == Number::f32 ? "fftwf_version" : "fftw_version"));
  const std::string_view release =
      version != nullptr && std::string_view(version).starts_with("fftw-") ? version + 5 : "";
  set_text(start.library,
           release.empty() ? "FFTW" : "FFTW " + std::string(release.substr(0, release.find('-'))));
  if (execution.earlier_executions == 0 && used.input == known->arrays.input)
    execution.left_by_planner = known->left_by_planner;
  start.is_misaligned =
      known->needs_alignment && ((is_aligned(known->arrays.input) && !is_aligned(used.input)) ||
                                 (is_aligned(known->arrays.output) && !is_aligned(used.output)));
  for (const Execution::Side side : {Execution::output, Execution::input}) {
    if (const std::int64_t held = size_if_short(buffers.at(side)); held > 0)
      execution.note_short_buffer(side, known->layouts.at(side).span(), held);
  }
  execution.read = [&](Execution::Side side, Bytes& dense) {
    if (buffers.at(side).start != nullptr) buffers.at(side).gather(dense);
    return buffers.at(side).start != nullptr;
  };
  execution.write_output = [&](const Bytes& dense) { buffers[Execution::output].scatter(dense); };
  execution.run = [&] {
    run();
    return 0;
  };
  // Threads may share one of FFTW's plans, as long as each has arrays of its own.
  std::unique_lock lock(known->mutex);
  start.is_concurrent = known->running.contains(used.output);
  const auto entry = known->running.insert(used.output);
  lock.unlock();
  record(execution, function, caller);
  lock.lock();
  known->running.erase(entry);
}

void* note_block(void* block, std::size_t bytes) {
  if (block != nullptr) Blocks::instance().set(block, bytes);
  return block;
}

void forget_block(const void* block) { Blocks::instance().erase(block); }

}  // namespace fftscope::record::fftw
