// A user's CUDA program for the recorder's tests. Its first argument names what it does, rightly or wrongly.

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cufftXt.h>

#include <atomic>
#include <cmath>
#include <cstdio>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr int room = 1 << 16;
std::string option;

template <class Real>
std::vector<Real> waves(int count) {
  std::vector<Real> values(count);
  for (int i = 0; i < count; ++i) values[i] = static_cast<Real>(std::sin(0.37 * i * i) + 0.5);
  return values;
}

template <class Value, class Real = Value>
Value* filled(int count = room) {
  Value* values = nullptr;
  cudaMalloc(&values, count * sizeof(Real));
  cudaMemcpy(values, waves<Real>(count).data(), count * sizeof(Real), cudaMemcpyHostToDevice);
  return values;
}

cufftComplex* pairs(float* values) { return reinterpret_cast<cufftComplex*>(values); }

/// So that a test sees whether recording changes a bit.
void print_hash(const void* values) {
  std::string bytes(room * sizeof(float), 0);
  cudaDeviceSynchronize();
  cudaMemcpy(bytes.data(), values, bytes.size(), cudaMemcpyDefault);
  std::printf("%zx\n", std::hash<std::string>()(bytes));
}

void families() {
  float* x = filled<float>();
  float* y = filled<float>();
  float* z = filled<float>();
  cufftHandle plan = 0;
  std::size_t work = 0;
  cufftPlan1d(&plan, 131, CUFFT_C2C, 3);
  cufftExecC2C(plan, pairs(x), pairs(y), CUFFT_FORWARD);
  cufftExecC2C(plan, pairs(y), pairs(y), CUFFT_INVERSE);
  cufftPlan2d(&plan, 96, 70, CUFFT_R2C);
  cufftExecR2C(plan, y, pairs(y));
  cufftPlan2d(&plan, 96, 70, CUFFT_C2R);
  cufftExecC2R(plan, pairs(y), y);
  print_hash(y);
  int n[] = {12, 10};
  int padded[] = {13, 14};
  cufftPlanMany(&plan, 2, n, padded, 3, 1, padded, 1, 200, CUFFT_R2C, 3);
  cufftExecR2C(plan, x, pairs(y));
  cufftCreate(&plan);
  cufftMakePlanMany(plan, 2, n, padded, 1, 200, n, 2, 300, CUFFT_C2R, 3, &work);
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaDeviceSynchronize();
  cufftSetStream(plan, stream);
  cufftExecC2R(plan, pairs(y), z);
  print_hash(z);

  auto* doubles = filled<double>();
  auto* spectrum = filled<cufftDoubleComplex, double>();
  cufftPlan3d(&plan, 6, 9, 15, CUFFT_D2Z);
  cufftExecD2Z(plan, doubles, spectrum);
  long long cube[] = {6, 9, 15};
  cufftCreate(&plan);
  cufftMakePlanMany64(plan, 3, cube, nullptr, 1, 0, nullptr, 1, 0, CUFFT_Z2D, 1, &work);
  cufftExecZ2D(plan, spectrum, doubles);
  print_hash(doubles);

  long long line[] = {256};
  for (const cudaDataType type : {CUDA_C_16F, CUDA_C_16BF}) {
    cufftCreate(&plan);
    cufftXtMakePlanMany(plan, 1, line, nullptr, 1, 0, type, nullptr, 1, 0, type, 4, &work, type);
    void* input = type == CUDA_C_16F ? static_cast<void*>(filled<__half>()) : filled<__nv_bfloat16>();
    cufftXtExec(plan, input, z, CUFFT_FORWARD);
  }
  print_hash(z);

  cufftPlan1d(&plan, 64, CUFFT_C2C, 1);
  cufftSetStream(plan, stream);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cufftExecC2C(plan, pairs(x), pairs(z), CUFFT_FORWARD);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&runnable, graph);
  cudaGraphLaunch(runnable, stream);
  print_hash(z);
}

/// One card listed twice runs cuFFT's real code for several.
void several_gpus() {
  const auto plan_of = [](std::vector<int> n, cufftType type, int batch) {
    int devices[] = {0, 0};
    std::size_t work[2];
    cufftHandle plan = 0;
    cufftCreate(&plan);
    cufftXtSetGPUs(plan, 2, devices);
    cufftMakePlanMany(plan, static_cast<int>(n.size()), n.data(), nullptr, 1, 0, nullptr, 1, 0, type, batch,
                      work);
    return plan;
  };
  std::vector<float> host = waves<float>(room);
  const auto spread = [&](cufftHandle plan, cufftXtSubFormat format) {
    cudaLibXtDesc* data = nullptr;
    cufftXtMalloc(plan, &data, format);
    if (format != CUFFT_XT_FORMAT_OUTPUT) cufftXtMemcpy(plan, data, host.data(), CUFFT_COPY_HOST_TO_DEVICE);
    return data;
  };
  const auto print = [&](cufftHandle plan, cudaLibXtDesc* data) {
    cufftXtMemcpy(plan, host.data(), data, CUFFT_COPY_DEVICE_TO_HOST);
    print_hash(host.data());
  };
  for (const std::vector<int>& n : {std::vector{37, 35}, {33, 34, 5}, {1024}}) {
    const cufftHandle plan = plan_of(n, CUFFT_C2C, 1);
    cudaLibXtDesc* data = spread(plan, CUFFT_XT_FORMAT_INPLACE);
    cufftXtExecDescriptorC2C(plan, data, data, CUFFT_FORWARD);
    if (n.size() > 1) cufftXtExecDescriptor(plan, data, data, CUFFT_INVERSE);
    print(plan, data);
  }
  for (const std::vector<int>& n : {std::vector{40, 66}, {35, 64}, {33, 35, 6}}) {
    const cufftHandle forward = plan_of(n, CUFFT_R2C, 1);
    const cufftHandle inverse = plan_of(n, CUFFT_C2R, 1);
    cudaLibXtDesc* data = spread(forward, CUFFT_XT_FORMAT_INPLACE);
    cufftXtExecDescriptorR2C(forward, data, data);
    cufftXtExecDescriptorC2R(inverse, data, data);
    print(inverse, data);
  }
  for (const cufftType type : {CUFFT_C2C, CUFFT_R2C}) {
    const cufftHandle batched = plan_of({12, 10}, type, 5);
    cudaLibXtDesc* output = spread(batched, CUFFT_XT_FORMAT_OUTPUT);
    cufftXtExecDescriptor(batched, spread(batched, CUFFT_XT_FORMAT_INPUT), output, CUFFT_FORWARD);
    print(batched, output);
  }
}

constexpr int side = 32;
constexpr int columns = side / 2 + 1;

__global__ void damp(cufftComplex* spectrum, bool is_skipped) {
  const int row = min(blockIdx.x, side - blockIdx.x);
  const float damping = expf(-1e-4F * (row * row + threadIdx.x * threadIdx.x));
  cufftComplex& bin = spectrum[blockIdx.x * columns + threadIdx.x];
  bin.x *= (is_skipped ? 1 : damping) / (side * side);
  bin.y *= (is_skipped ? 1 : damping) / (side * side);
}

__global__ void react(float* u) { u[threadIdx.x] += 0.01F * sinf(3 * u[threadIdx.x]); }

/// The port of fftw-client's solver.
void solve() {
  float* u = filled<float>(side * side);
  auto* spectrum = filled<cufftComplex, float>(2 * side * columns);
  cufftHandle forward = 0;
  cufftHandle inverse = 0;
  cufftPlan2d(&forward, side, side, CUFFT_R2C);
  cufftPlan2d(&inverse, side, side, CUFFT_C2R);
  for (int step = 1; step <= 60; ++step) {
    cufftExecR2C(forward, u, spectrum);
    damp<<<side, columns>>>(spectrum, option == "bug" && step == 40);
    cufftExecC2R(inverse, spectrum, u);
    react<<<1, side * side>>>(u);
  }
}

/// Transforms of a length, or of a square if `rank` is 2, in two threads if they share the plan.
void repeat(int rank, int length, int count, bool shares_plan = false) {
  const int parts = 2 * (rank == 2 ? length * length : length);
  int n[] = {length, length};
  cufftHandle plan = 0;
  cufftPlanMany(&plan, rank, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1);
  const auto work = [&] {
    float* x = filled<float>(parts);
    float* y = filled<float>(parts);
    for (int call = 0; call < count; ++call) {
      if (rank == 1) cudaMemset(y, 0, parts * sizeof(float));
      cufftExecC2C(plan, pairs(x), pairs(y), CUFFT_FORWARD);
    }
    cudaDeviceSynchronize();
  };
  std::thread other(shares_plan ? std::function<void()>(work) : [] {});
  work();
  other.join();
}

/// One plan, and so one work area, on two streams. The option says what keeps their transforms apart.
void two_streams() {
  constexpr int length = 100003;
  cufftHandle plan = 0;
  cufftPlan1d(&plan, length, CUFFT_C2C, 1);
  std::size_t work = 0;
  cufftGetSize(plan, &work);
  cudaStream_t streams[2];
  cufftComplex* inputs[2];
  cufftComplex* outputs[2];
  float* areas[2];
  cudaEvent_t done = nullptr;
  cudaEventCreate(&done);
  for (int i = 0; i < 2; ++i) {
    cudaStreamCreateWithFlags(&streams[i], cudaStreamNonBlocking);
    inputs[i] = pairs(filled<float>(2 * length));
    outputs[i] = pairs(filled<float>(2 * length));
    areas[i] = filled<float>(static_cast<int>(work / sizeof(float)) + 1);
  }
  cudaDeviceSynchronize();
  for (int call = 0; call < 40; ++call) {
    const int i = call % 2;
    cufftSetStream(plan, streams[i]);
    if (option == "event") cudaStreamWaitEvent(streams[i], done);
    if (option == "own-areas") cufftSetWorkArea(plan, areas[i]);
    cufftExecC2C(plan, inputs[i], outputs[i], CUFFT_FORWARD);
    cudaEventRecord(done, streams[i]);
  }
}

/// It holds its stream until all its work is queued, and resets the device in between.
void held_stream() {
  static std::atomic<bool> is_open;
  for (int round = 0; round < 2; ++round) {
    cufftComplex* x = pairs(filled<float>());
    cufftHandle plan = 0;
    cufftPlan1d(&plan, 1024, CUFFT_C2C, 1);
    cudaStream_t stream = nullptr;
    cudaStreamCreate(&stream);
    cufftSetStream(plan, stream);
    cufftExecC2C(plan, x, x, CUFFT_FORWARD);
    is_open = false;
    cudaLaunchHostFunc(
        stream,
        [](void*) {
          while (!is_open) continue;
        },
        nullptr);
    for (int call = 0; call < 4; ++call) cufftExecC2C(plan, x, x, CUFFT_FORWARD);
    is_open = true;
    cudaDeviceSynchronize();
    cufftDestroy(plan);
    cudaDeviceReset();
  }
}

/// A forward transform, and then an inverse one that is given to `use`.
void inverse_of(const std::function<void(cufftHandle, cufftComplex*, float*)>& use) {
  float* x = filled<float>();
  cufftComplex* spectrum = pairs(filled<float>());
  cufftHandle plan = 0;
  cufftPlan2d(&plan, 96, 70, CUFFT_R2C);
  cufftExecR2C(plan, x, spectrum);
  cufftPlan2d(&plan, 96, 70, CUFFT_C2R);
  use(plan, spectrum, x);
}

void spoil(cufftComplex value) {
  inverse_of([&](cufftHandle plan, cufftComplex* spectrum, float* x) {
    cudaMemcpy(spectrum + 36, &value, sizeof(value), cudaMemcpyHostToDevice);
    cufftExecC2R(plan, spectrum, x);
  });
}

}  // namespace

int main(int argc, char** argv) {
  option = argc > 2 ? argv[2] : "";
  const std::map<std::string, std::function<void()>> works{
      {"families", families},
      {"several-gpus", several_gpus},
      {"solve", solve},
      {"two-streams", two_streams},
      {"held-stream", held_stream},
      {"length", [] { repeat(1, std::stoi(option), 3); }},
      {"squares", [] { repeat(2, 1024, std::stoi(option)); }},
      {"shared-plan", [] { repeat(2, 256, 50, true); }},
      {"asymmetric",
       [] {
         spoil({0, 3000});
       }},
      {"nan",
       [] {
         spoil({NAN, 0});
       }},
      {"inverse-twice",
       [] {
         inverse_of([](cufftHandle plan, cufftComplex* spectrum, float* x) {
           for (int call = 0; call < 2; ++call) cufftExecC2R(plan, spectrum, x);
         });
       }},
      {"short",
       [] {
         inverse_of([](cufftHandle plan, cufftComplex* spectrum, float*) {
           cufftExecC2R(plan, spectrum, filled<float>(70 * 70));
         });
       }},
      {"misaligned",
       [] {
         inverse_of(
             [](cufftHandle plan, cufftComplex* spectrum, float* x) { cufftExecC2R(plan, spectrum, x + 1); });
       }},
      {"other-type",
       [] {
         inverse_of([](cufftHandle plan, cufftComplex* spectrum, float*) {
           cufftExecC2C(plan, spectrum, spectrum, CUFFT_INVERSE);
         });
       }},
      {"destroyed-plan", [] {
         inverse_of([](cufftHandle plan, cufftComplex* spectrum, float* x) {
           cufftDestroy(plan);
           cufftExecC2R(plan, spectrum, x);
         });
       }}};
  works.at(argv[1])();
}
