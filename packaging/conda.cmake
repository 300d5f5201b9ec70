# The toolchain file for the environment of environment.yml, which must be active. Nothing is taken from the
# machine's own folders, since its libraries may need a newer glibc than the environment's compiler targets.
if(NOT DEFINED ENV{CONDA_BUILD_SYSROOT})
  message(FATAL_ERROR "The environment of packaging/environment.yml is not active. See docs/install.md.")
endif()
set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
set(CMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH OFF)
list(APPEND CMAKE_PREFIX_PATH $ENV{CONDA_PREFIX} $ENV{CONDA_BUILD_SYSROOT}/usr)
set(CMAKE_CUDA_COMPILER $ENV{CONDA_PREFIX}/bin/nvcc)
set(CMAKE_CUDA_HOST_COMPILER $ENV{CXX})
set(ENV{PKG_CONFIG_LIBDIR} "$ENV{CONDA_PREFIX}/lib/pkgconfig:$ENV{CONDA_PREFIX}/share/pkgconfig")
