/// The functions that the recorder stands in for. Their handlers tell from each name what its arguments are.

#include <algorithm>

#include "core/record/preload/stand_in.hpp"

// clang-format off
#define FFTW_KINDS(X, START, END) X(START##dft##END) X(START##dft_r2c##END) X(START##dft_c2r##END) X(START##r2r##END)
#define FFTW_SPLIT_KINDS(X, START, END) X(START##split_dft##END) X(START##split_dft_r2c##END) X(START##split_dft_c2r##END)
#define FFTW_EXECUTIONS(X, P, END) X(P##execute##END) FFTW_KINDS(X, P##execute_, END) FFTW_SPLIT_KINDS(X, P##execute_, END)
#define FFTW_PLANNERS(X, P, END) \
  FFTW_KINDS(X, P##plan_, END) FFTW_KINDS(X, P##plan_, _1d##END) FFTW_KINDS(X, P##plan_, _2d##END) \
  FFTW_KINDS(X, P##plan_, _3d##END) FFTW_KINDS(X, P##plan_many_, END)
#define FFTW_GURU(X, P, END) FFTW_KINDS(X, P, END) FFTW_SPLIT_KINDS(X, P, END)
#define FFTW_MPI(X, P) \
  FFTW_KINDS(X, P##plan_, ) X(P##plan_dft_1d) FFTW_KINDS(X, P##plan_, _2d) FFTW_KINDS(X, P##plan_, _3d) \
  FFTW_KINDS(X, P##plan_many_, ) X(P##plan_transpose) X(P##plan_many_transpose) FFTW_KINDS(X, P##execute_, )

// F is the prefix of the legacy Fortran interface, whose names end in an underscore.
#define FFTW_PRECISION(X, P, F) \
  FFTW_PLANNERS(X, P, ) FFTW_GURU(X, P##plan_guru_, ) FFTW_GURU(X, P##plan_guru64_, ) FFTW_EXECUTIONS(X, P, ) \
  X(P##destroy_plan) X(P##malloc) X(P##alloc_real) X(P##alloc_complex) X(P##free) FFTW_MPI(X, P##mpi_) \
  FFTW_PLANNERS(X, F, _) FFTW_GURU(X, F##plan_guru_, _) FFTW_EXECUTIONS(X, F, _) X(F##destroy_plan_)

#define CUFFT_TYPES(X, P) X(P##C2C) X(P##R2C) X(P##C2R) X(P##Z2Z) X(P##D2Z) X(P##Z2D)
#define CUFFT_PLANNERS(X, P) X(P##1d) X(P##2d) X(P##3d) X(P##Many)

// Calls in quadruple precision are only counted. The headers of CUDA 12.6 to 12.9 rename cufftXtSetJITCallback.
#define INTERCEPTED_FUNCTIONS(X) \
  FFTW_PRECISION(X, fftw_, dfftw_) FFTW_PRECISION(X, fftwf_, sfftw_) FFTW_PRECISION(X, fftwl_, lfftw_) \
  FFTW_EXECUTIONS(X, fftwq_, ) \
  X(cufftCreate) CUFFT_PLANNERS(X, cufftPlan) CUFFT_PLANNERS(X, cufftMakePlan) X(cufftMakePlanMany64) X(cufftXtMakePlanMany) \
  X(cufftSetStream) X(cufftSetWorkArea) X(cufftDestroy) \
  X(cufftXtSetCallback) X(cufftXtSetJITCallback) X(__cufftXtSetJITCallback_12_7) \
  CUFFT_TYPES(X, cufftExec) X(cufftXtExec) CUFFT_TYPES(X, cufftXtExecDescriptor) X(cufftXtExecDescriptor)

#define DEFINE_STAND_IN(NAME) \
  FFTSCOPE_EXPORTED Word NAME(FFTSCOPE_PARAMETERS) { return intercept(#NAME, __builtin_return_address(0), FFTSCOPE_WORDS); }
#define LIST_NAME(NAME) #NAME,
// clang-format on

namespace fftscope::record {

INTERCEPTED_FUNCTIONS(DEFINE_STAND_IN)

bool is_intercepted(const char* name) {
  // A sanitizer looks up the C library's functions while none of them can be called yet.
  const auto is_same = [name](const char* known) {
    const char* asked = name;
    while (*known != '\0' && *known == *asked) ++known, ++asked;
    return *known == *asked;
  };
  // NOLINTNEXTLINE(modernize-avoid-c-arrays)
  static constexpr const char* names[] = {INTERCEPTED_FUNCTIONS(LIST_NAME)};
  return std::ranges::any_of(names, is_same);
}

}  // namespace fftscope::record
