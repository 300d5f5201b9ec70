set(architectures_given ${CMAKE_CUDA_ARCHITECTURES} $ENV{CUDAARCHS})
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)

# Native code for each generation that this toolkit knows, and PTX for later ones.
if(NOT architectures_given)
  set(architectures 75-real 80-real 86-real 89-real 90)
  if(CUDAToolkit_VERSION VERSION_LESS 13)
    list(PREPEND architectures 50-real 60-real 70-real)
  endif()
  if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
    list(APPEND architectures 100-real 120-real)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "" FORCE)
endif()

# Apart from the rest, because CMake 3.25 cannot ask nvcc for the C++20 that the core requires.
add_library(fftscope-kernels STATIC kernels.cu)
set_target_properties(fftscope-kernels PROPERTIES CUDA_STANDARD 17 UNITY_BUILD OFF)
target_compile_options(fftscope-kernels PRIVATE -Wno-deprecated-gpu-targets)
target_include_directories(fftscope-kernels PRIVATE ${PROJECT_SOURCE_DIR})

fftscope_sources(sources .)
fftscope_module(cuda ${sources})
target_link_libraries(fftscope-cuda PRIVATE fftscope-kernels CUDA::cudart_static)
target_include_directories(fftscope-cuda SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS} ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
