// The port of vortex.c: in float, in place, with one batched plan for the four fields, and dividing by N²
// after the transforms. An argument plants one of the bugs that `Bug` names, by its number from 1.
//   nvcc -g vortex.cu -o vortex_cuda -lcufft

#include <cufft.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int n = 128;
constexpr int columns = n / 2 + 1;
constexpr int bins = n * columns;
constexpr int pitch = 2 * columns;
constexpr int steps = 200;
constexpr float time_step = 0.01F;
constexpr float viscosity = 5e-4F;
constexpr float scale = 1.0F / (n * n);

enum Bug { none, never_negative, nyquist_kept, no_mask, short_launch, not_scaled, wrong_viscosity };

__device__ float wavenumber(int row, Bug bug) {
  return row <= n / 2 || bug == never_negative ? row : row - n;
}

__global__ void differentiate(const cufftComplex* spectrum, cufftComplex* fields, Bug bug) {
  const int i = blockIdx.x * columns + threadIdx.x;
  const float ky = wavenumber(blockIdx.x, bug), kx = threadIdx.x, k2 = kx * kx + ky * ky;
  const float factors[] = {i > 0 ? ky / k2 : 0, i > 0 ? -kx / k2 : 0, kx, ky};
  const bool is_dropped = (kx == n / 2 || ky == n / 2) && bug != nyquist_kept;
  for (int field = 0; field < 4; ++field) {
    const float factor = is_dropped ? 0 : factors[field];
    fields[field * bins + i] = {-factor * spectrum[i].y, factor * spectrum[i].x};
  }
}

__global__ void advect(float* fields) {
  float* own = fields + blockIdx.x * pitch + threadIdx.x;
  *own = (own[0] * own[2 * n * pitch] + own[n * pitch] * own[3 * n * pitch]) * (scale * scale);
}

__global__ void advance(cufftComplex* spectrum, const cufftComplex* flux, Bug bug) {
  const int i = blockIdx.x * columns + threadIdx.x;
  const float ky = wavenumber(blockIdx.x, none), kx = threadIdx.x;
  const float weight = (fabsf(ky) < n / 3.0F && kx < n / 3.0F) || bug == no_mask ? time_step : 0;
  const float decay = expf(-(bug == wrong_viscosity ? 2 : 1) * viscosity * time_step * (kx * kx + ky * ky));
  spectrum[i] = {decay * (spectrum[i].x - weight * flux[i].x), decay * (spectrum[i].y - weight * flux[i].y)};
}

__global__ void normalise(float* values) { values[blockIdx.x * pitch + threadIdx.x] *= scale; }

int main(int argc, char** argv) {
  const Bug bug = argc > 1 ? static_cast<Bug>(std::atoi(argv[1])) : none;
  std::vector<float> host(n * pitch);
  std::srand(1);
  for (int i = 0; i < n * n; ++i) host[i / n * pitch + i % n] = 20.0 * std::rand() / RAND_MAX - 10;
  cufftComplex* state = nullptr;
  cufftComplex* fields = nullptr;
  cudaMalloc(&state, bins * sizeof(cufftComplex));
  cudaMalloc(&fields, 4 * bins * sizeof(cufftComplex));
  cudaMemcpy(state, host.data(), bins * sizeof(cufftComplex), cudaMemcpyHostToDevice);
  const auto reals = [](cufftComplex* values) { return reinterpret_cast<float*>(values); };
  int sizes[] = {n, n};
  cufftHandle forward = 0, inverse = 0, inverse_of_four = 0;
  cufftPlan2d(&forward, n, n, CUFFT_R2C);
  cufftPlan2d(&inverse, n, n, CUFFT_C2R);
  cufftPlanMany(&inverse_of_four, 2, sizes, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2R, 4);

  for (int step = 0; step < steps; ++step) {
    cufftExecR2C(forward, reals(state), state);
    differentiate<<<n, columns>>>(state, fields, bug);
    cufftExecC2R(inverse_of_four, fields, reals(fields));
    advect<<<n, n>>>(reals(fields));
    cufftExecR2C(forward, reals(fields), fields);
    advance<<<bug == short_launch ? n - 8 : n, columns>>>(state, fields, bug);
    cufftExecC2R(inverse, state, reals(state));
    if (bug != not_scaled) normalise<<<n, n>>>(reals(state));
  }

  cudaMemcpy(host.data(), state, bins * sizeof(cufftComplex), cudaMemcpyDeviceToHost);
  std::FILE* file = std::fopen("gpu.txt", "w");
  for (int i = 0; i < n * n; ++i)
    std::fprintf(file, "%.9g%c", host[i / n * pitch + i % n], (i + 1) % n == 0 ? '\n' : ' ');
  return std::fclose(file);
}
