find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(OpenMP COMPONENTS CXX)
find_package(fmt REQUIRED GLOBAL)
find_package(nlohmann_json REQUIRED GLOBAL)
find_package(TIFF REQUIRED GLOBAL)
find_package(ZLIB REQUIRED GLOBAL)
find_package(HDF5 REQUIRED COMPONENTS C GLOBAL)
pkg_check_modules(Fftw REQUIRED IMPORTED_TARGET GLOBAL fftw3f fftw3 fftw3l)
pkg_check_modules(Matio REQUIRED IMPORTED_TARGET GLOBAL matio)
pkg_check_modules(Zip REQUIRED IMPORTED_TARGET GLOBAL libzip)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

fftscope_sources(sources system array transform engine engine/fftw engine/remote formats capture run verdict diagnosis
                 diagnosis/causes view view/render view/measure record report compare compare/series api api/c)
set(opencv_sources engine/opencv/opencv_engine.cpp ${CMAKE_CURRENT_SOURCE_DIR}/formats/opencv_codecs.cpp)
list(REMOVE_ITEM sources ${opencv_sources})

add_library(fftscope-core SHARED ${sources})
add_library(fftscope::core ALIAS fftscope-core)
set_target_properties(fftscope-core PROPERTIES EXPORT_NAME core)
# A wheel cannot hold the links that a versioned library comes with.
if(NOT SKBUILD)
  set_target_properties(fftscope-core PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endif()
target_compile_features(fftscope-core PUBLIC cxx_std_20)
target_include_directories(fftscope-core
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/fftscope>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(fftscope-core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(fftscope-core PRIVATE FFTSCOPE_VERSION="${PROJECT_VERSION}")
target_precompile_headers(fftscope-core PRIVATE ${FFTSCOPE_COMMON_HEADERS})
include(${PROJECT_SOURCE_DIR}/cmake/Fftw.cmake)
fftscope_link_fftw(fftscope-core)
# HDF5 comes first, or the one that matio names would replace the one that was asked for.
target_link_libraries(fftscope-core PRIVATE HDF5::HDF5 PkgConfig::Matio PkgConfig::Zip TIFF::TIFF ZLIB::ZLIB fmt::fmt
                      nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
# Otherwise a program's unoptimised copy of an inline function would replace the core's own.
target_link_options(fftscope-core PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-Bsymbolic-functions>)
if(OpenMP_CXX_FOUND)
  target_link_libraries(fftscope-core PRIVATE OpenMP::OpenMP_CXX)
else()
  target_compile_options(fftscope-core PRIVATE -Wno-unknown-pragmas)
endif()

# A library that the core opens on first use.
add_custom_target(fftscope-modules)
function(fftscope_module name)
  add_library(fftscope-${name} MODULE ${ARGN})
  target_link_libraries(fftscope-${name} PRIVATE fftscope::core fmt::fmt)
  add_dependencies(fftscope-modules fftscope-${name})
  install(TARGETS fftscope-${name} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endfunction()

# Debian has OpenCV's CMake package only in libopencv-dev, which is many times the size of these two parts.
find_path(OPENCV_INCLUDE_DIR opencv2/imgcodecs.hpp PATH_SUFFIXES opencv4 opencv5)
find_library(OPENCV_CORE_LIBRARY opencv_core)
find_library(OPENCV_IMGCODECS_LIBRARY opencv_imgcodecs)
if(FFTSCOPE_OPENCV AND OPENCV_INCLUDE_DIR AND OPENCV_CORE_LIBRARY AND OPENCV_IMGCODECS_LIBRARY)
  fftscope_module(opencv ${opencv_sources})
  target_include_directories(fftscope-opencv SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
  target_link_libraries(fftscope-opencv PRIVATE ${OPENCV_CORE_LIBRARY} ${OPENCV_IMGCODECS_LIBRARY})
elseif(FFTSCOPE_OPENCV)
  message(WARNING "OpenCV was not found: this build cannot read PNG or JPEG, or run the opencv engine.")
endif()

add_subdirectory(formats/modules)
add_subdirectory(record/preload)

if(FFTSCOPE_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(FFTSCOPE_CUDA AND CMAKE_CUDA_COMPILER)
  add_subdirectory(engine/cuda)
else()
  message(STATUS "Building without the CUDA core")
endif()
