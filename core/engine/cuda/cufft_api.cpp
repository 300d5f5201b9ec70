#include "core/engine/cuda/cufft_api.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "core/array/error.hpp"

namespace fftscope::cuda {
namespace {

/// By number, because each toolkit's header lacks some of the names.
constexpr auto status_names =
    name_list("SUCCESS", "INVALID_PLAN", "ALLOC_FAILED", "INVALID_TYPE", "INVALID_VALUE", "INTERNAL_ERROR",
              "EXEC_FAILED", "SETUP_FAILED", "INVALID_SIZE", "UNALIGNED_DATA", "INCOMPLETE_PARAMETER_LIST",
              "INVALID_DEVICE", "PARSE_ERROR", "NO_WORKSPACE", "NOT_IMPLEMENTED", "LICENSE_ERROR",
              "NOT_SUPPORTED", "MISSING_DEPENDENCY", "NVRTC_FAILURE", "NVJITLINK_FAILURE", "NVSHMEM_FAILURE");

cufftType cufft_type(const PlanKey& key) {
  const bool single = key.precision == Precision::f32;
  if (key.transform == Transform::r2c) return single ? CUFFT_R2C : CUFFT_D2Z;
  if (key.transform == Transform::c2r) return single ? CUFFT_C2R : CUFFT_Z2D;
  return single ? CUFFT_C2C : CUFFT_Z2Z;
}

cudaDataType half_type(const NumberFormat& format, Field field) {
  if (format == float16_format) return field == Field::real ? CUDA_R_16F : CUDA_C_16F;
  return field == Field::real ? CUDA_R_16BF : CUDA_C_16BF;
}

}  // namespace

void* CufftApi::symbol(const char* name) const {
  void* address = dlsym(build.handle, name);
  if (address == nullptr) throw EngineError(fmt::format("{} has no function {}.", build.path, name));
  return address;
}

void CufftApi::check(cufftResult status, std::string_view doing, const Device& device) const {
  if (status == CUFFT_SUCCESS) return;
  device.synchronize();  // If the GPU itself has failed, that is the better message.
  cudaGetLastError();
  const auto number = static_cast<std::size_t>(status);
  const std::string failure = fmt::format(
      "cuFFT {} failed while {} on GPU {}: CUFFT_{}.", build.version.text(), doing, device.info().ordinal,
      number < status_names.size() ? status_names.at(number) : std::to_string(number));
  if (status == CUFFT_ALLOC_FAILED) throw OutOfMemory(failure + " The GPU is out of memory.");
  if (status == CUFFT_INVALID_SIZE || status == CUFFT_NOT_SUPPORTED || status == CUFFT_NOT_IMPLEMENTED) {
    throw Unsupported(failure);
  }
  throw EngineError(failure);
}

cufftResult make_cufft_plan(const CufftApi& api, cufftHandle handle, const PlanKey& key,
                            std::size_t* work_sizes) {
  std::vector<long long> sizes(key.sizes.begin(), key.sizes.end());
  if (const auto& format = key.narrow_format) {
    return api.make_typed_plan(handle, static_cast<int>(sizes.size()), sizes.data(), nullptr, 1, 0,
                               half_type(*format, key.input().type.field), nullptr, 1, 0,
                               half_type(*format, key.output().type.field), key.batch, work_sizes,
                               half_type(*format, Field::complex));
  }
  return api.make_plan(handle, static_cast<int>(sizes.size()), sizes.data(), nullptr, 1, 0, nullptr, 1, 0,
                       cufft_type(key), key.batch, work_sizes);
}

}  // namespace fftscope::cuda
