// fftscope_dump.h: saves a buffer as .npy in one line, for `fftscope-cli compare`. C++11, no dependencies.
//
//   fftscope_dump::save("cpu/1-spectrum.npy", spectrum, {rows, columns});         // host memory
//   fftscope_dump::save_device("gpu/1-spectrum.npy", d_spectrum, {rows, columns});  // include CUDA's headers
//   first
//
// Give the lengths slowest axis first, and the folders must exist. Elements may be float, double, integers,
// std::complex, cufftComplex, cufftDoubleComplex, fftwf_complex or fftw_complex. On failure each prints why
// and returns false, and an older file of that name is left as it was.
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

#include <complex>
#include <cstdio>
#include <fstream>
#include <initializer_list>
#include <string>
#include <type_traits>
#include <vector>

// NOLINTBEGIN(modernize-*): users' compilers may be old.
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
  return 'c';
}
inline char kind(const float (* /*values*/)[2]) { return 'c'; }
inline char kind(const double (* /*values*/)[2]) { return 'c'; }
template <class T>
typename std::enable_if<std::is_floating_point<decltype(T::y)>::value && sizeof(T) == 2 * sizeof(T::y),
                        char>::type
kind(const T* /*values*/) {
  return 'c';
}

inline std::size_t count(std::initializer_list<Length> shape) {
  std::size_t elements = 1;
  for (const Length length : shape) elements *= length.value;
  return elements;
}

inline bool fail(const std::string& path, const char* reason) {
  std::fprintf(stderr, "fftscope_dump: %s was not saved: %s\n", path.c_str(), reason);
  return false;
}

}  // namespace detail

template <class T>
bool save(const std::string& path, const T* values, std::initializer_list<Length> shape) {
  const unsigned short one = 1;
  std::string header = *reinterpret_cast<const char*>(&one) == 1 ? "{'descr': '<" : "{'descr': '>";
  header += detail::kind(values) + std::to_string(sizeof(T)) + "', 'fortran_order': False, 'shape': (";
  for (const Length length : shape) header += std::to_string(length.value) + ",";
  header += "), }";
  header.append(63 - (header.size() + 10) % 64, ' ').push_back('\n');

  const std::string draft = path + ".part";
  std::ofstream file(draft.c_str(), std::ios::binary);
  file.write("\x93NUMPY\1\0", 8)
          .put(static_cast<char>(header.size() % 256))
          .put(static_cast<char>(header.size() / 256))
      << header;
  file.write(reinterpret_cast<const char*>(values),
             static_cast<std::streamsize>(detail::count(shape) * sizeof(T)));
  file.close();
#ifdef _WIN32
  if (file) std::remove(path.c_str());  // There, rename does not replace.
#endif
  if (file && std::rename(draft.c_str(), path.c_str()) == 0) return true;
  std::remove(draft.c_str());
  return detail::fail(path, "check that its folder exists and has room");
}

#ifdef CUDART_VERSION
/// Waits for the device first, so that the buffer is finished.
template <class T>
bool save_device(const std::string& path, const T* values, std::initializer_list<Length> shape) {
  std::vector<T> host(detail::count(shape));
  cudaError_t status = cudaDeviceSynchronize();
  if (status == cudaSuccess)
    status = cudaMemcpy(host.data(), values, host.size() * sizeof(T), cudaMemcpyDefault);
  return status == cudaSuccess ? save(path, host.data(), shape)
                               : detail::fail(path, cudaGetErrorString(status));
}
#endif

}  // namespace fftscope_dump
// NOLINTEND(modernize-*)

#endif
