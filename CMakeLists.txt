cmake_minimum_required(VERSION 3.25)
project(fftscope VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Tells whether two FFT results differ by rounding or by a bug, and which bug")

option(FFTSCOPE_GUI "Build the window, which needs Qt 6" ON)
option(FFTSCOPE_CUDA "Build the CUDA core if nvcc is found" ON)
option(FFTSCOPE_OPENCV "Read PNG and JPEG files, and offer the opencv engine, if OpenCV is found" ON)
option(FFTSCOPE_TESTS "Build the tests and benchmarks" ON)
option(FFTSCOPE_FUZZERS "Build the libFuzzer targets, which needs Clang" OFF)
set(FFTSCOPE_SANITIZERS "" CACHE STRING "A value for -fsanitize=")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Compiler.cmake)

add_subdirectory(core)
if(FFTSCOPE_GUI)
  add_subdirectory(ui)
endif()
add_subdirectory(app)
if(FFTSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
# A wheel holds only the library, its modules and the command line.
if(SKBUILD)
  install(TARGETS fftscope-core)
else()
  add_subdirectory(resources)
  include(cmake/Package.cmake)
endif()
