// fftscope_dump.h: saves a buffer as .npy in one line, for `fftscope-cli compare`. C99 or C++11, and no
// dependencies.
//
//   fftscope_dump::save("cpu/1-spectrum.npy", spectrum, {rows, columns});            // C++
//   FFTSCOPE_DUMP("cpu/1-spectrum.npy", spectrum, FFTSCOPE_COMPLEX64, rows, columns);  // C
//
// For device memory, include CUDA's headers first and use save_device or FFTSCOPE_DUMP_DEVICE.
//
// Give the lengths slowest axis first, and the folders must exist. In C++, elements may be float, double,
// integers, std::complex, cufftComplex, cufftDoubleComplex, fftwf_complex or fftw_complex. Complex integers
// are saved with a last axis of 2. On failure each prints why and returns false, and an older file of that
// name is left as it was.
//
// Copyright (c) 2026 The fftscope developers. SPDX-License-Identifier: MIT
//
// Permission is hereby granted, free of charge, to any person obtaining a copy of this software and
// associated documentation files (the "Software"), to deal in the Software without restriction, including
// without limitation the rights to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
// copies of the Software, and to permit persons to whom the Software is furnished to do so, subject to the
// following conditions: The above copyright notice and this permission notice shall be included in all
// copies or substantial portions of the Software.
//
// THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR IMPLIED, INCLUDING BUT NOT
// LIMITED TO THE WARRANTIES OF MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO
// EVENT SHALL THE AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER LIABILITY, WHETHER
// IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM, OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE
// USE OR OTHER DEALINGS IN THE SOFTWARE.
#ifndef FFTSCOPE_DUMP_H
#define FFTSCOPE_DUMP_H

// NOLINTBEGIN(modernize-*,readability-implicit-bool-conversion): users' compilers may be old, or C compilers.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// NumPy's letter for the kind of an element, and its size in bytes.
#define FFTSCOPE_INT16 'i', 2
#define FFTSCOPE_INT32 'i', 4
#define FFTSCOPE_FLOAT16 'f', 2
#define FFTSCOPE_FLOAT32 'f', 4
#define FFTSCOPE_FLOAT64 'f', 8
#define FFTSCOPE_COMPLEX64 'c', 8
#define FFTSCOPE_COMPLEX128 'c', 16

static inline int fftscope_dump_fail(const char* path, const char* reason) {
  fprintf(stderr, "fftscope_dump: %s was not saved: %s\n", path, reason);
  return 0;
}

static inline size_t fftscope_dump_count(const size_t* shape, size_t rank) {
  return rank == 0 ? 1 : shape[0] * fftscope_dump_count(shape + 1, rank - 1);
}

static inline int fftscope_dump_write(FILE* file, const void* values, char kind, size_t size,
                                      const size_t* shape, size_t rank) {
  const unsigned short one = 1;
  const size_t count = fftscope_dump_count(shape, rank);
  char lengths[16 * 21 + 1] = "";
  char header[512];
  int length = 0;
  size_t axis = 0;
  for (axis = 0; axis < rank; ++axis)
    length += snprintf(lengths + length, sizeof lengths - (size_t)length, "%zu,", shape[axis]);
  length = snprintf(header, sizeof header, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (%s), }",
                    *(const char*)&one == 1 ? '<' : '>', kind, size, lengths);
  // With the 10 bytes before it and its newline, the header fills a multiple of 64 bytes.
  length += 64 - (length + 10) % 64;
  return fprintf(file, "\x93NUMPY\1%c%c%c%-*s\n", 0, length % 256, length / 256, length - 1, header) > 0 &&
         fwrite(values, size, count, file) == count;
}

/// Returns 1, or 0 if it failed.
static inline int fftscope_dump_save(const char* path, const void* values, char kind, size_t size,
                                     const size_t* shape, size_t rank) {
  char draft[4096];
  FILE* file = NULL;
  int saved = 0;
  if (rank > 16) return fftscope_dump_fail(path, "it has more than 16 axes");
  if (snprintf(draft, sizeof draft, "%s.part", path) >= (int)sizeof draft)
    return fftscope_dump_fail(path, "its name is too long");
  file = fopen(draft, "wb");
  if (file != NULL) {
    saved = fftscope_dump_write(file, values, kind, size, shape, rank);
    saved = fclose(file) == 0 && saved;
  }
#ifdef _WIN32
  if (saved) remove(path);  // There, rename does not replace.
#endif
  if (saved && rename(draft, path) == 0) return 1;
  remove(draft);
  return fftscope_dump_fail(path, "check that its folder exists and has room");
}

#ifdef CUDART_VERSION
/// Waits for the device first, so that the buffer is finished.
static inline int fftscope_dump_save_device(const char* path, const void* values, char kind, size_t size,
                                            const size_t* shape, size_t rank) {
  const size_t bytes = size * fftscope_dump_count(shape, rank);
  void* host = malloc(bytes + 1);
  cudaError_t status = host != NULL ? cudaDeviceSynchronize() : cudaErrorMemoryAllocation;
  int saved = 0;
  if (status == cudaSuccess) status = cudaMemcpy(host, values, bytes, cudaMemcpyDefault);
  saved = status == cudaSuccess ? fftscope_dump_save(path, host, kind, size, shape, rank)
                                : fftscope_dump_fail(path, cudaGetErrorString(status));
  free(host);
  return saved;
}
#endif

#ifndef __cplusplus
#define FFTSCOPE_SHAPE(...) \
  (const size_t[]){__VA_ARGS__}, sizeof((const size_t[]){__VA_ARGS__}) / sizeof(size_t)
#define FFTSCOPE_DUMP(path, values, type, ...) \
  fftscope_dump_save(path, values, type, FFTSCOPE_SHAPE(__VA_ARGS__))
#define FFTSCOPE_DUMP_DEVICE(path, values, type, ...) \
  fftscope_dump_save_device(path, values, type, FFTSCOPE_SHAPE(__VA_ARGS__))
#else
#include <complex>
#include <cstdio>
#include <fstream>
#include <initializer_list>
#include <string>
#include <type_traits>
#include <vector>

namespace fftscope_dump {

/// Takes an int, a size_t or any other integer without a narrowing error.
struct Length {
  template <class Integer>
  Length(Integer length) : value(static_cast<std::size_t>(length)) {}  // NOLINT(google-explicit-constructor)
  std::size_t value;
};

namespace detail {

template <class T>
typename std::enable_if<std::is_arithmetic<T>::value, char>::type kind(const T* /*values*/) {
  return std::is_floating_point<T>::value ? 'f' : (std::is_signed<T>::value ? 'i' : 'u');
}
template <class T>
char kind(const std::complex<T>* /*values*/) {
  return std::is_integral<T>::value ? (std::is_signed<T>::value ? 'i' : 'u') : 'c';
}
inline char kind(const float (* /*values*/)[2]) { return 'c'; }
inline char kind(const double (* /*values*/)[2]) { return 'c'; }
template <class T>
typename std::enable_if<std::is_floating_point<decltype(T::y)>::value && sizeof(T) == 2 * sizeof(T::y),
                        char>::type
kind(const T* /*values*/) {
  return 'c';
}

/// NumPy has no complex integers, so their two parts become a last axis.
template <class T>
struct IsIntegerPair : std::false_type {};
template <class T>
struct IsIntegerPair<std::complex<T> > : std::is_integral<T> {};

template <class Save, class T>
bool save_with(Save save, const std::string& path, const T* values, std::initializer_list<Length> shape) {
  const std::size_t parts = IsIntegerPair<T>::value ? 2 : 1;
  std::vector<std::size_t> lengths;
  for (const Length length : shape) lengths.push_back(length.value);
  if (parts > 1) lengths.push_back(parts);
  return save(path.c_str(), values, kind(values), sizeof(T) / parts, lengths.data(), lengths.size()) != 0;
}

}  // namespace detail

template <class T>
bool save(const std::string& path, const T* values, std::initializer_list<Length> shape) {
  return detail::save_with(fftscope_dump_save, path, values, shape);
}

#ifdef CUDART_VERSION
template <class T>
bool save_device(const std::string& path, const T* values, std::initializer_list<Length> shape) {
  return detail::save_with(fftscope_dump_save_device, path, values, shape);
}
#endif

}  // namespace fftscope_dump
#endif
// NOLINTEND(modernize-*,readability-implicit-bool-conversion)

#endif
