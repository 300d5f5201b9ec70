#pragma once

#include "core/formats/hdf5_file.hpp"
#include "core/formats/samples.hpp"

namespace fftscope {

/// How a dataset's elements are brought into memory. HDF5 does the converting, whatever their bits and order.
struct Hdf5Element {
  /// Nothing for a type that holds no numbers that can be read.
  static std::optional<Hdf5Element> of(std::int64_t stored_type);

  /// What `memory_type` holds.
  SampleType sample;
  Hdf5Id memory_type;
  /// The file's own type, as users call it.
  std::string name;
  /// An array type adds axes.
  Shape lengths;
};

/// Why a type that has no Hdf5Element cannot be read. Empty for text, which is never the data.
std::string obstacle_in_type(std::int64_t stored_type);

bool has_members(std::int64_t stored_type, std::initializer_list<const char*> names);

}  // namespace fftscope
