#include "core/record/preload/fftw_mpi.hpp"

#include <dlfcn.h>

#include <numeric>

#include "core/record/preload/registry.hpp"

namespace fftscope::record::fftw {
namespace {

// The values that fftw3-mpi.h gives these, for the input and for the output.
constexpr std::array scrambled_flags{1U << 27U, 1U << 28U};
constexpr std::array transposed_flags{1U << 29U, 1U << 30U};

/// Its handle is a pointer in Open MPI, and an integer in MPICH and its kin.
class Communicator {
 public:
  Communicator(Module library, Word handle) : library_(library), handle_(handle) {
    mpi("PMPI_Comm_rank", handle, &rank);
    mpi("PMPI_Comm_size", handle, &size);
  }

  /// The same text in all its ranks, and another in any other group of processes.
  [[nodiscard]] std::string identity() const {
    constexpr Word mpich_world = 0x44000000;
    const void* open_mpi_world = symbol("ompi_mpi_comm_world");
    std::array<Word, 2> groups{};
    mpi("PMPI_Comm_group", handle_, groups.data());
    mpi("PMPI_Comm_group", open_mpi_world != nullptr ? reinterpret_cast<Word>(open_mpi_world) : mpich_world,
        &groups[1]);
    std::vector<int> own_ranks(size);
    std::vector<int> world_ranks(size);
    std::iota(own_ranks.begin(), own_ranks.end(), 0);
    mpi("PMPI_Group_translate_ranks", groups[0], size, own_ranks.data(), groups[1], world_ranks.data());
    for (Word& group : groups) mpi("PMPI_Group_free", &group);
    std::string text;
    for (const char* job : {"PMIX_NAMESPACE", "PMI_KVSNAME", "SLURM_STEP_ID"}) {
      if (const char* value = std::getenv(job)) text += value;
    }
    for (const int member : world_ranks) text += ' ' + std::to_string(member);
    return text;
  }

  int rank = 0;
  int size = 0;

 private:
  /// The program may have its own copy of a library's variable, and that is the one in use.
  [[nodiscard]] void* symbol(const char* name) const {
    void* global = system_dlsym()(RTLD_DEFAULT, name);
    if (global == nullptr) dlerror();
    return global != nullptr ? global : symbol_beside(library_, name);
  }

  template <class... Arguments>
  void mpi(const char* name, Arguments... arguments) const {
    if (void* function = symbol(name)) reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
  }

  Module library_;
  Word handle_;
};

/// A block of zero is FFTW's default.
Slab block_of(int axis, std::int64_t length, std::int64_t block, const RankShare& share) {
  if (block <= 0) block = (length + share.ranks - 1) / share.ranks;
  const std::int64_t first = std::min(length, share.rank * block);
  return {axis, first, std::min(block, length - first)};
}

/// How a single axis is divided depends on its factors, so FFTW is asked.
void divide_one_axis(Problem& problem, const Function& planner, Word communicator) {
  using Length = std::ptrdiff_t;
  const std::string name = planner.name.substr(0, planner.name.find("plan")) + "local_size_many_1d";
  const auto local_size =
      reinterpret_cast<Length (*)(Length, Length, Word, int, unsigned, Length*, Length*, Length*, Length*)>(
          symbol_beside(planner.library.module, name.c_str()));
  if (local_size == nullptr) return void(problem.obstacle = Unjudged::unknown_plan);
  auto& [input, output] = problem.share.slabs;
  local_size(problem.signature.lengths[0], problem.signature.batch, communicator,
             problem.signature.is_inverse ? 1 : -1, problem.flags, &input.count, &input.first, &output.count,
             &output.first);
}

/// The members of a batch are interleaved, and real rows are always padded.
Strided local_layout(const Signature& signature, Side side, const Slab& slab) {
  Strided layout{signature.number, is_complex(signature.kind, side), signature.rank + 1};
  layout.room[0] = {signature.batch, layout.element_bytes()};
  std::int64_t stride = signature.batch * layout.element_bytes();
  for (int place = signature.rank; place-- > 0;) {
    const int axis = slab.axis == 1 && place < 2 ? 1 - place : place;
    const std::int64_t points = signature.lengths.at(axis);
    const bool is_real =
        axis + 1 == signature.rank && (signature.kind == Kind::r2c || signature.kind == Kind::c2r);
    const std::int64_t length = is_real && layout.is_complex ? points / 2 + 1 : points;
    layout.room.at(axis + 1) = {axis == slab.axis ? slab.count : length, stride};
    stride *= is_real && !layout.is_complex ? 2 * (points / 2 + 1) : length;
  }
  return layout;
}

}  // namespace

Problem distributed_problem_of(InterceptedCall& call, const FunctionName& name) {
  Problem problem{.is_no_transform = name.family == FunctionName::Family::transpose};
  if (problem.is_no_transform) return problem;
  Signature& signature = problem.signature;
  signature.rank = name.rank > 0 ? name.rank : call.next<int>();
  if (signature.rank < 1 || signature.rank > most_axes) return {.obstacle = Unjudged::other_kind};
  for (int axis = 0; axis < name.rank; ++axis) signature.lengths.at(axis) = call.next<std::ptrdiff_t>();
  if (name.rank == 0)
    std::copy_n(call.next<const std::ptrdiff_t*>(), signature.rank, signature.lengths.begin());
  std::array<std::ptrdiff_t, 2> blocks{};
  if (name.interface == FunctionName::Interface::many) {
    signature.batch = call.next<std::ptrdiff_t>();
    blocks = {call.next<std::ptrdiff_t>(), call.next<std::ptrdiff_t>()};
  }
  problem.arrays = Arrays::from(call, name);
  const auto handle = call.next<Word>();
  problem.read_kind_and_flags(call, name, signature.rank);

  const Communicator communicator(call.function.library.module, handle);
  if (communicator.size < 1) return {.obstacle = Unjudged::unknown_plan};
  // Planning is collective, so every rank has made as many plans with this group.
  const std::string identity = communicator.identity();
  const std::uint64_t earlier_plans =
      Guarded<std::map<std::string, std::uint64_t>>::with([&](auto& counts) { return counts[identity]++; });
  problem.share = {std::hash<std::string>()(identity + '/' + std::to_string(earlier_plans)),
                   communicator.rank, communicator.size};
  for (const Side side : both_sides) {
    const int axis = signature.rank > 1 && (problem.flags & transposed_flags.at(side)) != 0 ? 1 : 0;
    const std::int64_t points = signature.lengths.at(axis);
    const bool is_half = axis + 1 == signature.rank && is_halved(signature.kind, side);
    problem.share.slabs.at(side) =
        block_of(axis, is_half ? points / 2 + 1 : points, blocks.at(side), problem.share);
    if (signature.rank == 1 && (problem.flags & scrambled_flags.at(side)) != 0)
      problem.obstacle = Unjudged::scrambled;
  }
  if (signature.rank == 1 && blocks[0] <= 0 && blocks[1] <= 0)
    divide_one_axis(problem, call.function, handle);
  for (const Side side : both_sides)
    problem.layouts.at(side) = local_layout(signature, side, problem.share.slabs.at(side));
  return problem;
}

}  // namespace fftscope::record::fftw
