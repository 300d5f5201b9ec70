set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The settings let it cache the sources that use a precompiled header.
find_program(CCACHE ccache)
if(CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros
      CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

# The build tree has the layout of an installed one, so the programs find their libraries in the same way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set(CMAKE_INSTALL_RPATH "$ORIGIN/${bin_to_lib}" "$ORIGIN")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# A changed function body in the core library need not relink everything that uses it.
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)

# Designated initialisers leave out the fields that keep their defaults. No -ffast-math: NaN must be seen.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CXX>:-fopenmp-simd;-fno-math-errno;-fno-trapping-math>"
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-semantic-interposition>"
  "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-pass-failed>")
# Before glibc 2.34, threads are a library of their own.
add_link_options(-pthread)
# Later GCCs guess at paths through inlined vectors and optionals that cannot be taken. A guess must not stop
# a user's build.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  foreach(guess array-bounds dangling-reference free-nonheap-object maybe-uninitialized stringop-overflow)
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-error=${guess}>)
  endforeach()
endif()
# -O2 keeps the build short. The hot loops ask for vectorisation themselves.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

if(FFTSCOPE_SANITIZERS)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${FFTSCOPE_SANITIZERS};-fno-sanitize-recover=all>")
  # GCC cannot inline what xxHash insists on at -Og.
  add_compile_definitions(FFTSCOPE_SANITIZED XXH_NO_INLINE_HINTS)
  add_link_options(-fsanitize=${FFTSCOPE_SANITIZERS})
endif()

# The sources in the given folders.
function(fftscope_sources result)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

set(FFTSCOPE_COMMON_HEADERS <algorithm> <atomic> <chrono> <complex> <filesystem> <functional> <map> <memory>
    <mutex> <optional> <span> <stop_token> <string> <utility> <vector> <fmt/format.h>)
