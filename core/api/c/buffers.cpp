#include "core/api/c/buffers.hpp"

#include <fmt/format.h>

#include <cstring>

#include "core/api/c/boundary.hpp"
#include "core/array/memory_layout.hpp"
#include "core/array/rearrange.hpp"
#include "core/formats/load.hpp"
#include "core/formats/samples.hpp"

namespace fftscope::c_api {
namespace {

SampleType type_of_buffer(const fftscope_buffer& buffer, const std::string& name) {
  const std::string type = required_text(buffer.type, "The type of " + name);
  try {
    return SampleType::named(type);
  } catch (const InputError& error) {
    throw UnknownName(fmt::format("The elements of {} cannot be judged. {}", name, error.what()));
  }
}

/// The elements of a layout whose strides are in bytes, without gaps.
Storage gathered_elements(const std::byte* first, const MemoryLayout& layout, Index element_bytes) {
  const Index width = layout.lengths.back();
  const Index count = element_count(layout.lengths);
  Storage dense = allocate_host(count * element_bytes);
  parallel_for(count / width, grain_for(width), [&](Index begin, Index end) {
    for (Index row = begin; row < end; ++row) {
      const std::byte* from = first + layout.offset_of(row * width);
      std::byte* to = dense.get() + row * width * element_bytes;
      const Index run = layout.strides.back() == element_bytes ? width : 1;
      for (Index i = 0; i < width; i += run)
        std::memcpy(to + i * element_bytes, from + i * layout.strides.back(), run * element_bytes);
    }
  });
  return dense;
}

}  // namespace

Array array_of_buffer(const fftscope_buffer* buffer, const std::string& name) {
  const SampleType type = type_of_buffer(required(buffer, "The buffer of " + name), name);
  if (buffer->rank < 0 || buffer->rank > max_rank)
    throw InputError(
        fmt::format("{} has {} axes, and fftscope takes 0 to {}.", name, buffer->rank, max_rank));
  const Shape shape = buffer->rank == 0 ? Shape{1}
                                        : Shape(&required(buffer->shape, "The shape of " + name),
                                                buffer->shape + buffer->rank);
  if (element_count(shape) == 0) return {shape, type.element_type(), nullptr};
  // Arrays never write to their storage.
  auto* first =
      const_cast<std::byte*>(&required(static_cast<const std::byte*>(buffer->data), "The data of " + name));

  const auto dense_strides = [&](Shape lengths) {
    for (Index& stride : lengths = strides_of(lengths)) stride *= type.bytes();
    return lengths;
  };
  const Shape strides = buffer->strides == nullptr || buffer->rank == 0
                            ? dense_strides(shape)
                            : Shape(buffer->strides, buffer->strides + buffer->rank);
  // The elements are read in the order in which they lie, and an axis of length 1 has no say in that.
  Axes order = all_axes(static_cast<int>(shape.size()));
  std::erase_if(order, [&](int axis) { return shape[axis] == 1; });
  const Axes long_axes = order;
  std::ranges::stable_sort(order, std::greater(), [&](int axis) { return std::abs(strides[axis]); });
  const MemoryLayout layout = order.empty()
                                  ? MemoryLayout{{1}, {type.bytes()}}
                                  : MemoryLayout{lengths_along(shape, order), lengths_along(strides, order)};
  const bool is_dense = layout.strides == dense_strides(layout.lengths) &&
                        reinterpret_cast<std::uintptr_t>(first) % type.part_bytes == 0;
  Array values = decode_samples(is_dense ? Storage(first, [](std::byte* /*borrowed*/) {})
                                         : gathered_elements(first, layout, type.bytes()),
                                0, layout.lengths, type);
  if (order != long_axes) {
    Axes back;
    for (const int axis : long_axes)
      back.push_back(static_cast<int>(std::ranges::find(order, axis) - order.begin()));
    values = transposed(values, back);
  }
  return values.reshaped(shape);
}

Array owned_copy(const Array& values) {
  return values.visit([&](auto elements) { return Array::copy_of(elements.data(), values.shape()); })
      .with_metadata(values.metadata());
}

}  // namespace fftscope::c_api

fftscope_array::fftscope_array(fftscope::Array array)
    : values(std::move(array)),
      type(values.type().name()),
      buffer{values.storage().get(), type.c_str(), values.rank(), values.shape().data(), nullptr} {}

fftscope_array* fftscope_load(const char* source) {
  using namespace fftscope;
  return c_api::new_handle<fftscope_array>(
      [&] { return load_array(c_api::required_text(source, "The source")); });
}

const fftscope_buffer* fftscope_array_buffer(const fftscope_array* array) {
  return array != nullptr ? &array->buffer : nullptr;
}

void fftscope_array_free(fftscope_array* array) { delete array; }
