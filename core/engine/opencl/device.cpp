#include "core/engine/opencl/device.hpp"

#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/engine/opencl/kernel_cache.hpp"

namespace fftscope::opencl {
namespace {

constexpr auto kernel_names =
    name_list("gather_real", "gather_real_to_complex", "gather_complex_to_real", "gather_complex", "multiply",
              "combine", "resample_to_samples", "resample_to_grid");

std::string kernel_source(Precision precision) {
  constexpr std::string_view dialect = R"(
typedef long Index;
#define KERNEL __kernel
#define FUNCTION static inline
#define GLOBAL __global
#define RESTRICT restrict
#define FIRST_ITEM ((Index)get_global_id(0))
#define STRIDE ((Index)get_global_size(0))
)";
  constexpr std::string_view shared =
#include "kernel_text.inc"
      ;
  const std::string_view types =
      precision == Precision::f32
          ? "typedef float Real; typedef float2 Pair;"
          : "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\ntypedef double Real; typedef double2 Pair;";
  return fmt::format("{}{}{}", types, dialect, shared);
}

/// A text that `query` gives when it is called with `subject` first.
template <class Query, class... Subject>
std::string text_from(Query query, Subject... subject) {
  std::size_t size = 0;
  query(subject..., 0, nullptr, &size);
  std::vector<char> text(size + 1);
  query(subject..., size, text.data(), nullptr);
  return std::string(trimmed(text.data()));
}

template <class Value>
Value property_of(cl_device_id device, cl_device_info name) {
  Value value{};
  clGetDeviceInfo(device, name, sizeof value, &value, nullptr);
  return value;
}

/// The loader reports it as an error if there are none.
template <class Handle, class Query, class... Subject>
std::vector<Handle> handles_from(Query query, Subject... subject) {
  cl_uint count = 0;
  if (query(subject..., 0, nullptr, &count) != CL_SUCCESS) return {};
  std::vector<Handle> handles(count);
  if (count > 0) check(query(subject..., count, handles.data(), nullptr), "listing its devices");
  return handles;
}

}  // namespace

std::vector<std::pair<cl_device_id, OpenClDevice>> list_devices() {
  const DriverCall call;
  std::vector<std::pair<cl_device_id, OpenClDevice>> found;
  for (cl_platform_id platform : handles_from<cl_platform_id>(clGetPlatformIDs)) {
    for (cl_device_id id : handles_from<cl_device_id>(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL)) {
      found.push_back({id,
                       {.name = text_from(clGetDeviceInfo, id, CL_DEVICE_NAME),
                        .platform = text_from(clGetPlatformInfo, platform, CL_PLATFORM_NAME),
                        .driver = text_from(clGetDeviceInfo, id, CL_DRIVER_VERSION),
                        .is_cpu = (property_of<cl_device_type>(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0,
                        .has_float64 = property_of<cl_device_fp_config>(id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
                        .memory_bytes = property_of<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_SIZE)}});
    }
  }
  std::ranges::stable_sort(found, {}, [](const auto& entry) { return entry.second.is_cpu; });
  for (int ordinal = 0; ordinal < std::ssize(found); ++ordinal) found[ordinal].second.ordinal = ordinal;
  return found;
}

Device::Device(int ordinal) {
  const auto all = list_devices();
  if (all.empty() && !handles_from<cl_platform_id>(clGetPlatformIDs).empty())
    throw EngineError(
        "An OpenCL driver is installed, but offers no device. It may not support this GPU, or lack access to "
        "it or to its cache folder.");
  if (all.empty())
    throw EngineError(
        "OpenCL offers no device: install its driver, such as intel-opencl-icd, mesa-opencl-icd or "
        "pocl-opencl-icd.");
  if (ordinal >= std::ssize(all))
    throw EngineError(fmt::format("There is no OpenCL device {}: this machine has {}, numbered from 0.",
                                  ordinal, all.size()));
  std::tie(id_, info_) = all[ordinal];
  const DriverCall call;
  context_.reset(created("starting", clCreateContext, nullptr, 1U, &id_, nullptr, nullptr));
  queue_.reset(created("starting", clCreateCommandQueue, context(), id_, cl_command_queue_properties{0}));
  // Only `allocate` reaches the first function, so `this` outlives every call of it.
  const auto allocate_block = [this](std::size_t bytes) -> void* {
    return created("allocating " + format_bytes(bytes), clCreateBuffer, context(), CL_MEM_READ_WRITE, bytes,
                   nullptr);
  };
  const auto free_block = [](void* block, std::size_t /*bytes*/) {
    clReleaseMemObject(static_cast<cl_mem>(block));
  };
  memory_ =
      std::make_shared<BlockPool>(BlockPool::Source{allocate_block, free_block}, info_.memory_bytes / 8);
}

void Device::write(std::span<const std::byte> from, std::byte* to) const {
  const DriverCall call;
  check(
      clEnqueueWriteBuffer(queue(), memory_of(to), CL_TRUE, 0, from.size(), from.data(), 0, nullptr, nullptr),
      "uploading");
}

void Device::read(const std::byte* from, std::span<std::byte> to) const {
  const DriverCall call;
  check(clEnqueueReadBuffer(queue(), memory_of(from), CL_TRUE, 0, to.size(), to.data(), 0, nullptr, nullptr),
        "downloading");
}

void Device::copy(const std::byte* from, std::byte* to, std::size_t bytes) const {
  check(clEnqueueCopyBuffer(queue(), memory_of(from), memory_of(to), 0, 0, bytes, 0, nullptr, nullptr),
        "copying");
}

void Device::poison(std::byte* block, std::size_t bytes) const {
  // Drivers fill far faster with a word than with a byte, and no element is shorter.
  constexpr std::array word{poison_byte, poison_byte, poison_byte, poison_byte};
  check(
      clEnqueueFillBuffer(queue(), memory_of(block), word.data(), word.size(), 0, bytes, 0, nullptr, nullptr),
      "filling");
}

void Device::synchronize() const {
  const DriverCall call;
  check(clFinish(queue()), "computing");
}

Device::Program Device::built_program(Precision precision) const {
  constexpr std::string_view doing = "compiling fftscope's kernels";
  const DriverCall call;
  const std::string source = kernel_source(precision);
  const CachedProgram cached(identity() + source);
  const bool divides_exactly = (property_of<cl_device_fp_config>(id_, CL_DEVICE_SINGLE_FP_CONFIG) &
                                CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  const auto builds = [&](const Program& program) {
    return program && clBuildProgram(program.get(), 1, &id_,
                                     divides_exactly ? "-cl-fp32-correctly-rounded-divide-sqrt" : "", nullptr,
                                     nullptr) == CL_SUCCESS;
  };
  if (const std::string binary = cached.read(); !binary.empty()) {
    const std::size_t size = binary.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    if (Program program(clCreateProgramWithBinary(context(), 1, &id_, &size, &bytes, nullptr, nullptr));
        builds(program))
      return program;
  }
  const char* text = source.c_str();
  Program program(created(doing, clCreateProgramWithSource, context(), 1U, &text, nullptr));
  if (!builds(program))
    throw EngineError(fmt::format(
        "The OpenCL driver failed while {}: {}", doing,
        text_from(clGetProgramBuildInfo, program.get(), id_, CL_PROGRAM_BUILD_LOG).substr(0, 400)));
  if (caches_by_itself()) return program;
  std::size_t size = 0;
  clGetProgramInfo(program.get(), CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
  std::string binary(size, 0);
  char* address = binary.data();
  if (size > 0 &&
      clGetProgramInfo(program.get(), CL_PROGRAM_BINARIES, sizeof address, &address, nullptr) == CL_SUCCESS)
    cached.write(binary);
  return program;
}

void Device::launch(device::Kernel kernel, Precision precision, Index threads,
                    std::span<const Argument> arguments) const {
  // One size for all, since some drivers compile a kernel again for each.
  constexpr std::size_t group_size = 128;
  constexpr Index most_groups = 1 << 20;
  if (!programs_.contains(precision)) programs_.emplace(precision, built_program(precision));
  auto& made = kernels_[{precision, kernel}];
  if (!made)
    made.reset(created("computing", clCreateKernel, programs_.at(precision).get(),
                       kernel_names.at(static_cast<std::size_t>(kernel)).data()));
  for (cl_uint i = 0; i < arguments.size(); ++i)
    check(clSetKernelArg(made.get(), i, arguments[i].size(), arguments[i].data()), "computing");
  const std::size_t items = group_size * std::clamp<Index>(divide_up(threads, group_size), 1, most_groups);
  check(clEnqueueNDRangeKernel(queue(), made.get(), 1, nullptr, &items, &group_size, 0, nullptr, nullptr),
        "computing");
}

}  // namespace fftscope::opencl
