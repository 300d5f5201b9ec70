/// FFTW's functions, for both precisions. Pointers to its arrays and plans are all void* here.

#include "core/record/preload/fftw_plans.hpp"
#include "core/record/preload/symbols.hpp"

namespace fftscope::record::fftw {
namespace {

/// An intercepted call, which can be passed on with the arguments that it came with.
struct Entry {
  Entry(const char* function_name, const void* return_address)
      : name(function_name), caller(return_address), function(original(name, caller)) {}

  template <class Result, class... Arguments>
  Result pass_on(Arguments... arguments) const {
    return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
  }

  /// cuFFTW has these names too. It takes GPU memory, and its calls of cuFFT are the ones to record.
  [[nodiscard]] bool is_of_cufftw() const {
    return place_of(function).module.find("cufftw") != std::string::npos;
  }

  template <class... Arguments>
  void* plan(const Problem& problem, Arguments... arguments) const {
    const auto planner = [&] { return pass_on<void*>(arguments...); };
    if (is_of_cufftw()) return planner();
    const Outermost outermost;
    return outermost ? fftw::plan(problem, planner) : planner();
  }

  template <class... Arguments>
  void execute(const void* plan, const std::optional<Arrays>& arrays, Arguments... arguments) const {
    const auto run = [&] { pass_on<void>(arguments...); };
    if (is_of_cufftw()) return run();
    const Outermost outermost;
    outermost ? fftw::execute(plan, arrays, run, function, name, caller) : run();
  }

  [[nodiscard]] void* allocate(std::size_t count, std::size_t bytes_each) const {
    const Outermost outermost;
    void* block = pass_on<void*>(count);
    return outermost ? note_block(block, count * bytes_each) : block;
  }

  const char* name;
  const void* caller;
  void* function;
};

Problem basic(const Problem& problem, std::initializer_list<int> lengths) {
  return embedded(problem, static_cast<int>(lengths.size()), lengths.begin());
}

std::optional<Kind> kind_of(std::initializer_list<int> kinds) {
  return common_kind(static_cast<int>(kinds.size()), kinds.begin());
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define ENTRY Entry(__func__, FFTSCOPE_CALLER)
#define LIST(...) __VA_ARGS__

// The basic interface, for the given lengths and the real-to-real kinds that go with them.
#define BASIC(X, NUMBER, SUFFIX, PARAMETERS, LENGTHS, KIND_PARAMETERS, KINDS, PROBLEM, KIND)                          \
  FFTSCOPE_INTERCEPTS void* X##plan_dft##SUFFIX(LIST PARAMETERS, void* in, void* out, int sign, unsigned flags) {     \
    const Problem problem{NUMBER, Kind::c2c, {}, {}, {in, out}, flags, sign};                                         \
    return ENTRY.plan(PROBLEM, LIST LENGTHS, in, out, sign, flags);                                                   \
  }                                                                                                                   \
  FFTSCOPE_INTERCEPTS void* X##plan_dft_r2c##SUFFIX(LIST PARAMETERS, void* in, void* out, unsigned flags) {           \
    const Problem problem{NUMBER, Kind::r2c, {}, {}, {in, out}, flags};                                               \
    return ENTRY.plan(PROBLEM, LIST LENGTHS, in, out, flags);                                                         \
  }                                                                                                                   \
  FFTSCOPE_INTERCEPTS void* X##plan_dft_c2r##SUFFIX(LIST PARAMETERS, void* in, void* out, unsigned flags) {           \
    const Problem problem{NUMBER, Kind::c2r, {}, {}, {in, out}, flags};                                               \
    return ENTRY.plan(PROBLEM, LIST LENGTHS, in, out, flags);                                                         \
  }                                                                                                                   \
  FFTSCOPE_INTERCEPTS void* X##plan_r2r##SUFFIX(LIST PARAMETERS, void* in, void* out, LIST KIND_PARAMETERS,           \
                                                unsigned flags) {                                                     \
    const Problem problem{NUMBER, KIND, {}, {}, {in, out}, flags};                                                    \
    return ENTRY.plan(PROBLEM, LIST LENGTHS, in, out, LIST KINDS, flags);                                             \
  }

// The advanced interface. EXTRA is the sign or the kinds, with a comma after it, or nothing.
#define MANY(X, NUMBER, NAME, KIND, SIGN, EXTRA_PARAMETER, EXTRA)                                                     \
  FFTSCOPE_INTERCEPTS void* X##plan_many_##NAME(int rank, const int* n, int count, void* in, const int* in_room,      \
      int in_stride, int in_distance, void* out, const int* out_room, int out_stride, int out_distance,               \
      LIST EXTRA_PARAMETER unsigned flags) {                                                                          \
    return ENTRY.plan(embedded({NUMBER, KIND, {}, {}, {in, out}, flags, SIGN}, rank, n, count,                        \
                               {in_room, in_stride, in_distance}, {out_room, out_stride, out_distance}),              \
                      rank, n, count, in, in_room, in_stride, in_distance, out, out_room, out_stride, out_distance,   \
                      LIST EXTRA flags);                                                                              \
  }

#define GURU_PLANNER(NAME, NUMBER, INTEGER, KIND, SIGN, ARRAYS, PARAMETERS, ARGUMENTS)                                \
  FFTSCOPE_INTERCEPTS void* NAME(int rank, const Dimension<INTEGER>* axes, int batch_rank,                            \
                                 const Dimension<INTEGER>* batch, LIST PARAMETERS, unsigned flags) {                  \
    return ENTRY.plan({NUMBER, KIND, dimensions(rank, axes), dimensions(batch_rank, batch), {LIST ARRAYS}, flags, SIGN}, \
                      rank, axes, batch_rank, batch, LIST ARGUMENTS, flags);                                          \
  }

#define GURU(X, NUMBER, INTEGER)                                                                                      \
  GURU_PLANNER(X##dft, NUMBER, INTEGER, Kind::c2c, sign, (in, out), (void* in, void* out, int sign), (in, out, sign)) \
  GURU_PLANNER(X##dft_r2c, NUMBER, INTEGER, Kind::r2c, -1, (in, out), (void* in, void* out), (in, out))               \
  GURU_PLANNER(X##dft_c2r, NUMBER, INTEGER, Kind::c2r, -1, (in, out), (void* in, void* out), (in, out))               \
  GURU_PLANNER(X##r2r, NUMBER, INTEGER, common_kind(rank, kinds), -1, (in, out),                                      \
               (void* in, void* out, const int* kinds), (in, out, kinds))                                             \
  GURU_PLANNER(X##split_dft, NUMBER, INTEGER, Kind::c2c, -1, (in, out, in_i, out_i),                                  \
               (void* in, void* in_i, void* out, void* out_i), (in, in_i, out, out_i))                                \
  GURU_PLANNER(X##split_dft_r2c, NUMBER, INTEGER, Kind::r2c, -1, (in, out, nullptr, out_i),                           \
               (void* in, void* out, void* out_i), (in, out, out_i))                                                  \
  GURU_PLANNER(X##split_dft_c2r, NUMBER, INTEGER, Kind::c2r, -1, (in, out, in_i),                                     \
               (void* in, void* in_i, void* out), (in, in_i, out))

// Execution on new arrays. F is the prefix of the legacy Fortran interface, which passes a plan by its address.
#define EXECUTE(X, F, NAME)                                                                                           \
  FFTSCOPE_INTERCEPTS void X##execute_##NAME(void* plan, void* in, void* out) {                                       \
    ENTRY.execute(plan, Arrays{in, out}, plan, in, out);                                                              \
  }                                                                                                                   \
  FFTSCOPE_INTERCEPTS void F##execute_##NAME##_(void** plan, void* in, void* out) {                                   \
    ENTRY.execute(*plan, Arrays{in, out}, plan, in, out);                                                             \
  }

#define PRECISION(X, F, NUMBER)                                                                                       \
  BASIC(X, NUMBER, _1d, (int a), (a), (int i), (i), basic(problem, {a}), kind_of({i}))                                \
  BASIC(X, NUMBER, _2d, (int a, int b), (a, b), (int i, int j), (i, j), basic(problem, {a, b}), kind_of({i, j}))      \
  BASIC(X, NUMBER, _3d, (int a, int b, int c), (a, b, c), (int i, int j, int k), (i, j, k),                           \
        basic(problem, {a, b, c}), kind_of({i, j, k}))                                                                \
  BASIC(X, NUMBER, , (int rank, const int* n), (rank, n), (const int* kinds), (kinds), embedded(problem, rank, n),    \
        common_kind(rank, kinds))                                                                                     \
  MANY(X, NUMBER, dft, Kind::c2c, sign, (int sign,), (sign,))                                                         \
  MANY(X, NUMBER, dft_r2c, Kind::r2c, -1, (), ())                                                                     \
  MANY(X, NUMBER, dft_c2r, Kind::c2r, -1, (), ())                                                                     \
  MANY(X, NUMBER, r2r, common_kind(rank, kinds), -1, (const int* kinds,), (kinds,))                                   \
  GURU(X##plan_guru_, NUMBER, int)                                                                                    \
  GURU(X##plan_guru64_, NUMBER, std::ptrdiff_t)                                                                       \
  EXECUTE(X, F, dft)                                                                                                  \
  EXECUTE(X, F, dft_r2c)                                                                                              \
  EXECUTE(X, F, dft_c2r)                                                                                              \
  EXECUTE(X, F, r2r)                                                                                                  \
  FFTSCOPE_INTERCEPTS void X##execute(void* plan) { ENTRY.execute(plan, std::nullopt, plan); }                        \
  FFTSCOPE_INTERCEPTS void F##execute_(void** plan) { ENTRY.execute(*plan, std::nullopt, plan); }                     \
  FFTSCOPE_INTERCEPTS void X##execute_split_dft(void* plan, void* in, void* in_i, void* out, void* out_i) {           \
    ENTRY.execute(plan, Arrays{in, out, in_i, out_i}, plan, in, in_i, out, out_i);                                    \
  }                                                                                                                   \
  FFTSCOPE_INTERCEPTS void X##execute_split_dft_r2c(void* plan, void* in, void* out, void* out_i) {                   \
    ENTRY.execute(plan, Arrays{in, out, nullptr, out_i}, plan, in, out, out_i);                                       \
  }                                                                                                                   \
  FFTSCOPE_INTERCEPTS void X##execute_split_dft_c2r(void* plan, void* in, void* in_i, void* out) {                    \
    ENTRY.execute(plan, Arrays{in, out, in_i}, plan, in, in_i, out);                                                  \
  }                                                                                                                   \
  FFTSCOPE_INTERCEPTS void X##destroy_plan(void* plan) {                                                              \
    forget_plan(plan);                                                                                                \
    ENTRY.pass_on<void>(plan);                                                                                        \
  }                                                                                                                   \
  FFTSCOPE_INTERCEPTS void F##destroy_plan_(void** plan) {                                                            \
    forget_plan(*plan);                                                                                               \
    ENTRY.pass_on<void>(plan);                                                                                        \
  }                                                                                                                   \
  FFTSCOPE_INTERCEPTS void* X##malloc(std::size_t n) { return ENTRY.allocate(n, 1); }                                 \
  FFTSCOPE_INTERCEPTS void* X##alloc_real(std::size_t n) { return ENTRY.allocate(n, bytes_of(NUMBER)); }              \
  FFTSCOPE_INTERCEPTS void* X##alloc_complex(std::size_t n) { return ENTRY.allocate(n, 2UL * bytes_of(NUMBER)); }     \
  FFTSCOPE_INTERCEPTS void X##free(void* block) {                                                                     \
    forget_block(block);                                                                                              \
    ENTRY.pass_on<void>(block);                                                                                       \
  }

PRECISION(fftw_, dfftw_, Number::f64)
PRECISION(fftwf_, sfftw_, Number::f32)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace fftscope::record::fftw
