// A user's program for the recorder's tests. Its first argument names what it does, rightly or wrongly.

#include <dlfcn.h>
#include <fftw3.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>
#include <thread>

extern "C" void dfftw_plan_dft_1d_(fftw_plan* plan, const int* length, void* in, void* out, const int* sign,
                                   const int* flags);
extern "C" void dfftw_execute_(const fftw_plan* plan);

namespace {

constexpr int room = 1 << 14;
std::string option;

template <class Real>
Real* filled(Real* values, int count = room) {
  for (int i = 0; i < count; ++i) values[i] = static_cast<Real>(std::sin(0.37 * i * i) + 0.5);
  return values;
}

double* reals() { return filled(fftw_alloc_real(room)); }
fftw_complex* pairs(double* values) { return reinterpret_cast<fftw_complex*>(values); }

/// So that a test sees whether recording changes a bit.
template <class Real>
void print_hash(const Real* values) {
  std::printf("%zx\n",
              std::hash<std::string_view>()({reinterpret_cast<const char*>(values), room * sizeof(Real)}));
  std::fflush(stdout);
}

void families() {
  double* x = reals();
  double* y = reals();
  double* z = reals();
  double* w = reals();
  const auto run = [&](fftw_plan plan) {
    fftw_execute(plan);
    fftw_destroy_plan(plan);
    for (const double* values : {y, z, w}) print_hash(values);
  };
  constexpr unsigned quick = FFTW_ESTIMATE;
  const std::array n{4, 6, 5, 3};
  const std::array padded{7, 9};
  run(fftw_plan_dft_1d(31, pairs(x), pairs(y), FFTW_FORWARD, quick));
  run(fftw_plan_dft_2d(6, 10, pairs(y), pairs(y), FFTW_BACKWARD, quick));
  run(fftw_plan_dft(4, n.data(), pairs(x), pairs(y), FFTW_FORWARD, quick));
  run(fftw_plan_dft_r2c_3d(4, 5, 7, x, pairs(y), quick));
  run(fftw_plan_dft_c2r_3d(4, 5, 7, pairs(y), z, quick));
  run(fftw_plan_dft_r2c_2d(6, 8, y, pairs(y), quick));
  run(fftw_plan_dft_c2r_2d(6, 8, pairs(y), y, quick));
  run(fftw_plan_many_dft(2, n.data(), 3, pairs(x), padded.data(), 3, 1, pairs(y), nullptr, 1, 30,
                         FFTW_FORWARD, quick));
  run(fftw_plan_many_dft_r2c(2, n.data(), 2, x, padded.data(), 1, 70, pairs(y), padded.data(), 2, 1, quick));
  run(fftw_plan_many_dft_c2r(2, n.data(), 2, pairs(y), padded.data(), 2, 1, z, nullptr, 1, 24, quick));
  for (int kind = FFTW_R2HC; kind <= FFTW_RODFT11; ++kind)
    run(fftw_plan_r2r_1d(12 + kind, x, y, static_cast<fftw_r2r_kind>(kind), quick));
  run(fftw_plan_r2r_2d(6, 9, x, y, FFTW_REDFT10, FFTW_REDFT10, quick));
  run(fftw_plan_r2r_2d(6, 9, x, y, FFTW_REDFT10, FFTW_RODFT00, quick));
  const std::array axes{fftw_iodim{5, 1, 8}, fftw_iodim{8, 5, 1}};
  const std::array batch{fftw_iodim{2, 40, 120}, fftw_iodim{3, 80, 40}};
  const std::array backwards{fftw_iodim64{9, -2, 1}};
  run(fftw_plan_guru_dft(2, axes.data(), 2, batch.data(), pairs(x), pairs(y), FFTW_BACKWARD, quick));
  run(fftw_plan_guru64_dft_r2c(1, backwards.data(), 0, nullptr, x + 100, pairs(y), quick));
  run(fftw_plan_guru_split_dft(2, axes.data(), 1, batch.data(), x, z, y, w, quick));
  const std::array row{fftw_iodim{10, 1, 1}};
  run(fftw_plan_guru_split_dft_r2c(1, row.data(), 0, nullptr, x, y, w, quick));
  run(fftw_plan_guru_split_dft_c2r(1, row.data(), 0, nullptr, y, w, z, quick));
  fftw_execute_dft(fftw_plan_dft_1d(16, pairs(x), pairs(y), FFTW_FORWARD, quick), pairs(z), pairs(w));
  float* single = filled(fftwf_alloc_real(room));
  float* spectrum = filled(fftwf_alloc_real(room));
  fftwf_execute(fftwf_plan_dft_r2c_1d(1000, single, reinterpret_cast<fftwf_complex*>(spectrum), quick));
  print_hash(spectrum);
  fftw_plan fortran = nullptr;
  const std::array arguments{20, FFTW_FORWARD, static_cast<int>(quick)};
  dfftw_plan_dft_1d_(&fortran, arguments.data(), x, y, &arguments[1], &arguments[2]);
  dfftw_execute_(&fortran);
  for (const double* values : {y, w}) print_hash(values);
}

void many_calls(int count) {
  double* x = reals();
  fftw_plan plan = fftw_plan_dft_1d(32, pairs(x), pairs(reals()), FFTW_FORWARD, FFTW_ESTIMATE);
  for (int call = 0; call < count; ++call) fftw_execute(plan);
}

/// The input of its last transform has the option as a factor.
void scaled_at_the_end() {
  double* x = reals();
  fftw_execute(fftw_plan_dft_1d(32, pairs(x), pairs(reals()), FFTW_FORWARD, FFTW_ESTIMATE));
  for (int i = 0; i < room; ++i) x[i] *= std::stod(option);
  fftw_execute(fftw_plan_dft_1d(48, pairs(x), pairs(reals()), FFTW_FORWARD, FFTW_ESTIMATE));
}

/// Each thread transforms a slice of its own, in an order that the option chooses and a scheduler might.
void slices() {
  double* x = reals();
  fftw_plan plan = fftw_plan_dft_1d(64, pairs(x), pairs(reals()), FFTW_FORWARD, FFTW_ESTIMATE);
  for (const char slice : option)
    std::jthread([&] {
      fftw_execute_dft(plan, pairs(x) + std::ptrdiff_t{64} * (slice - '0'), pairs(reals()));
    }).join();
}

/// A transform of 256 MiB that is zero, between two small ones.
void large_between_small() {
  constexpr int length = 1 << 24;
  many_calls(1);
  auto* values = static_cast<fftw_complex*>(std::calloc(length, sizeof(fftw_complex)));
  fftw_execute(fftw_plan_many_dft(1, std::array{2}.data(), length / 2, values, nullptr, 1, 2, values, nullptr,
                                  1, 2, FFTW_FORWARD, FFTW_ESTIMATE));
  many_calls(2);
}

void squares(int count, unsigned effort) {
  constexpr int side = 1024;
  float* x = fftwf_alloc_real(std::size_t{2} * side * side);
  fftwf_plan plan = fftwf_plan_dft_2d(side, side, reinterpret_cast<fftwf_complex*>(x),
                                      fftwf_alloc_complex(std::size_t{side} * side), FFTW_FORWARD, effort);
  filled(x, 2 * side * side);
  for (int call = 0; call < count; ++call) fftwf_execute(plan);
}

void threads_and_children(bool share_output) {
  double* x = reals();
  double* y = reals();
  fftw_plan plan = fftw_plan_dft_1d(room / 2, pairs(x), pairs(y), FFTW_FORWARD, FFTW_ESTIMATE);
  fftw_execute(plan);
  const pid_t child = share_output ? -1 : fork();
  {
    std::array<std::jthread, 3> threads;
    for (std::jthread& thread : threads) {
      thread = std::jthread([&, own = share_output ? y : reals()] {
        for (int call = 0; call < (share_output ? 100 : 5); ++call)
          fftw_execute_dft(plan, pairs(x), pairs(own));
      });
    }
  }
  if (child > 0) waitpid(child, nullptr, 0);
}

/// Diffusion with a reaction, which writes its last state. The options change it a little, in ways that are
/// or are not rounding.
void solve() {
  constexpr int side = 32;
  constexpr int bins = side * (side / 2 + 1);
  constexpr int points = side * side;
  float* u = fftwf_alloc_real(points);
  fftwf_complex* spectrum = fftwf_alloc_complex(bins);
  const unsigned flags = FFTW_ESTIMATE | (option.empty() ? 0 : FFTW_NO_SIMD);
  fftwf_plan forward = fftwf_plan_dft_r2c_2d(side, side, u, spectrum, flags);
  fftwf_plan inverse = fftwf_plan_dft_c2r_2d(side, side, spectrum, u, flags);
  filled(u, points);
  if (option == "random") u[0] = static_cast<float>(getpid() % 1000) / 1000;
  const float divisor = option == "divides-late" || option == "never-divides" ? 1 : points;
  for (int step = 1; step <= 60; ++step) {
    fftwf_execute(forward);
    for (int i = 0; i < bins; ++i) {
      const int row = std::min(i / (side / 2 + 1), side - i / (side / 2 + 1));
      const int column = i % (side / 2 + 1);
      const float damping = std::exp(-1e-4F * static_cast<float>(row * row + column * column));
      for (float& part : spectrum[i]) part *= (option == "bug" && step == 40 ? 1 : damping) / divisor;
    }
    fftwf_execute(inverse);
    for (int i = 0; i < points && option == "divides-late"; ++i) u[i] /= points;
    for (int i = 0; i < points; ++i) u[i] += (option == "chaos" ? 1.9F : 0.01F) * std::sin(3 * u[i]);
    // As if a value had crossed a threshold, and a state of the program's own then spread that.
    for (int i = 0; i < (step < 30 ? 1 : points) && step >= 20 && option == "crosses"; ++i)
      u[(i + 77) % points] *= 1 + 0.1F * std::cos(static_cast<float>(i * i));
  }
  std::FILE* file = std::fopen("u.txt", "w");
  for (int i = 0; i < points; ++i) std::fprintf(file, "%.9g%c", u[i], (i + 1) % side == 0 ? '\n' : ' ');
  std::fclose(file);
}

void inverse_of(const std::function<void(fftw_complex*)>& spoil, int times = 1) {
  double* x = reals();
  fftw_complex* spectrum = pairs(reals());
  fftw_execute(fftw_plan_dft_r2c_2d(12, 10, x, spectrum, FFTW_ESTIMATE));
  spoil(spectrum);
  fftw_plan inverse = fftw_plan_dft_c2r_2d(12, 10, spectrum, x, FFTW_ESTIMATE);
  for (int call = 0; call < times; ++call) fftw_execute(inverse);
}

void measured(bool fills_again) {
  double* x = reals();
  fftw_plan plan = fftw_plan_dft_r2c_1d(64, x, pairs(reals()), FFTW_MEASURE);
  if (fills_again) filled(x);
  fftw_execute(plan);
}

/// Calls FFTW by name, as JAX does cuFFT.
void look_up() {
  void* library = dlopen("libfftw3.so.3", RTLD_NOW);
  const auto plan = reinterpret_cast<decltype(&fftw_plan_dft_1d)>(dlsym(library, "fftw_plan_dft_1d"));
  reinterpret_cast<decltype(&fftw_execute)>(dlsym(library, "fftw_execute"))(
      plan(8, pairs(reals()), pairs(reals()), FFTW_FORWARD, FFTW_ESTIMATE));
  // What follows this program is the recorder, and what follows the recorder is FFTW.
  if (dlsym(RTLD_NEXT, "fftw_execute") != reinterpret_cast<void*>(&fftw_execute)) std::exit(1);
}

}  // namespace

int main(int argc, char** argv) {
  option = argc > 2 ? argv[2] : "";
  const std::map<std::string, std::function<void()>> works{
      {"families", families},
      {"many", [] { many_calls(std::stoi(option)); }},
      {"scaled", scaled_at_the_end},
      {"squares", [] { squares(std::stoi(option), FFTW_ESTIMATE); }},
      {"measured-squares", [] { squares(std::stoi(option), FFTW_MEASURE); }},
      {"threads", [] { threads_and_children(false); }},
      {"shared-output", [] { threads_and_children(true); }},
      {"slices", slices},
      {"large", large_between_small},
      {"hartley-and-solve",
       [] {
         fftw_execute(fftw_plan_r2r_1d(8, reals(), reals(), FFTW_DHT, FFTW_ESTIMATE));
         solve();
       }},
      {"solve", solve},
      {"look-up", look_up},
      {"asymmetric", [] { inverse_of([](fftw_complex* spectrum) { spectrum[6][1] += 30; }); }},
      {"derivative", [] { inverse_of([](fftw_complex* spectrum) { spectrum[5][1] += 30; }); }},
      {"nan", [] { inverse_of([](fftw_complex* spectrum) { spectrum[8][0] = NAN; }); }},
      {"inverse-twice", [] { inverse_of([](fftw_complex* /*spectrum*/) {}, 2); }},
      {"filled-first", [] { measured(false); }},
      {"planned-first", [] { measured(true); }},
      {"short",
       [] { fftw_execute(fftw_plan_dft_r2c_1d(64, reals(), fftw_alloc_complex(32), FFTW_ESTIMATE)); }},
      {"misaligned",
       [] {
         fftw_execute_dft(fftw_plan_dft_1d(64, pairs(reals()), pairs(reals()), FFTW_FORWARD, FFTW_ESTIMATE),
                          pairs(reals() + 1), pairs(reals()));
       }},
      {"crash", [] {
         many_calls(5);
         std::raise(SIGKILL);
       }}};
  works.at(argv[1])();
}
