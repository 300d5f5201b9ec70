// Two-dimensional turbulence on FFTW, in double. vortex.cu is its port to CUDA.
//   cc -g -O2 vortex.c -o vortex -lfftw3 -lm

#include <complex.h>
#include <fftw3.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 128, COLUMNS = N / 2 + 1, STEPS = 200 };
static const double time_step = 0.01, viscosity = 5e-4;

static double wavenumber(int row) { return row <= N / 2 ? row : row - N; }

int main(void) {
  double* vorticity = fftw_alloc_real(N * N);
  double* flux = fftw_alloc_real(N * N);
  double* fields = fftw_alloc_real(4 * N * N);
  fftw_complex* spectrum = fftw_alloc_complex(N * COLUMNS);
  fftw_complex* scratch = fftw_alloc_complex(N * COLUMNS);
  fftw_plan forward = fftw_plan_dft_r2c_2d(N, N, vorticity, spectrum, FFTW_ESTIMATE);
  fftw_plan inverse = fftw_plan_dft_c2r_2d(N, N, scratch, vorticity, FFTW_ESTIMATE);
  srand(1);
  for (int i = 0; i < N * N; ++i) vorticity[i] = (float)(20.0 * rand() / RAND_MAX - 10);

  for (int step = 0; step < STEPS; ++step) {
    fftw_execute(forward);
    // The two velocities, and the two derivatives of the vorticity.
    for (int field = 0; field < 4; ++field) {
      for (int i = 0; i < N * COLUMNS; ++i) {
        const double ky = wavenumber(i / COLUMNS), kx = i % COLUMNS, k2 = kx * kx + ky * ky;
        const double factors[] = {i > 0 ? ky / k2 : 0, i > 0 ? -kx / k2 : 0, kx, ky};
        const int is_nyquist = kx == N / 2 || ky == N / 2;
        scratch[i] = is_nyquist ? 0 : I * factors[field] * spectrum[i] / (N * N);
      }
      fftw_execute_dft_c2r(inverse, scratch, fields + field * N * N);
    }
    for (int i = 0; i < N * N; ++i)
      flux[i] = fields[i] * fields[2 * N * N + i] + fields[N * N + i] * fields[3 * N * N + i];
    fftw_execute_dft_r2c(forward, flux, scratch);
    for (int i = 0; i < N * COLUMNS; ++i) {
      const double ky = wavenumber(i / COLUMNS), kx = i % COLUMNS;
      const int is_kept = fabs(ky) < N / 3.0 && kx < N / 3.0;
      const double decay = exp(-viscosity * time_step * (kx * kx + ky * ky));
      scratch[i] = decay * (spectrum[i] - (is_kept ? time_step * scratch[i] : 0)) / (N * N);
    }
    fftw_execute(inverse);
  }

  FILE* file = fopen("cpu.txt", "w");
  for (int i = 0; i < N * N; ++i) fprintf(file, "%.17g%c", vorticity[i], (i + 1) % N == 0 ? '\n' : ' ');
  return fclose(file);
}
