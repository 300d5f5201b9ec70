# Installs the build under a prefix of its own, runs the programs there, and builds the examples against it.
set(prefix "${BUILD}/installed here")
file(REMOVE_RECURSE "${prefix}")

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY OUTPUT_QUIET)
endfunction()

run(${CMAKE_COMMAND} --install "${BUILD}" --prefix "${prefix}")
run("${prefix}/bin/fftscope-cli" replay "${prefix}/share/fftscope/examples/gpu.h5" --engines fftw,opencv)
run("${prefix}/bin/fftscope-cli" record -- "${BUILD}/bin/fftw-client" many 3)
if(EXISTS "${prefix}/bin/fftscope")
  run(${CMAKE_COMMAND} -E env QT_QPA_PLATFORM=offscreen "XDG_CONFIG_HOME=${prefix}"
      "${prefix}/bin/fftscope" --screenshot "${prefix}/window.png")
endif()
run(${CMAKE_COMMAND} -S "${prefix}/share/fftscope/examples/own_test" -B "${prefix}/own" -G "${GENERATOR}"
    "-DCMAKE_PREFIX_PATH=${prefix}")
run(${CMAKE_COMMAND} --build "${prefix}/own")
run("${prefix}/own/own_test")
run("${prefix}/bin/fftscope-cli" info "${CMAKE_CURRENT_LIST_DIR}/format-1.h5::runs/0/output")
file(GLOB_RECURSE headers RELATIVE "${prefix}/include" "${prefix}/include/*")
if(NOT headers STREQUAL "fftscope.h;fftscope/core/api/cpp_interface.hpp;fftscope/core/api/enums.hpp;\
fftscope/core/api/error.hpp;fftscope/core/fftscope.hpp;fftscope_dump.h")
  message(FATAL_ERROR "Other headers than the documented ones are installed: ${headers}")
endif()
run("${COMPILER}" -std=c++11 -Wall -Wextra -Wpedantic -Werror -fsyntax-only -x c++ "${prefix}/include/fftscope_dump.h")
run("${C_COMPILER}" -std=c99 -Wall -Wextra -Wpedantic -Werror "-I${prefix}/include" "${CMAKE_CURRENT_LIST_DIR}/dump.c"
    -o "${prefix}/dump")
run("${prefix}/dump" "${prefix}/ramp.npy")
file(WRITE "${prefix}/ramp.txt" "0+1j 2+3j 4+5j\n6+7j 8+9j 10+11j\n")
run("${prefix}/bin/fftscope-cli" compare "${prefix}/ramp.npy" "${prefix}/ramp.txt")

# The examples in C and Fortran are built as their first lines say.
# pkg-config 0.29 cannot quote a space in its own folder's name.
file(CREATE_LINK "${prefix}" "${BUILD}/installed" SYMBOLIC)
file(GLOB_RECURSE package_file "${BUILD}/installed/*/fftscope.pc")
cmake_path(GET package_file PARENT_PATH package_folder)
set(ENV{PKG_CONFIG_PATH} "${package_folder}")

execute_process(COMMAND pkg-config --cflags --libs fftscope fftw3f fftw3 OUTPUT_VARIABLE flags COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(flags UNIX_COMMAND "${flags}")
list(APPEND flags "-Wl,-rpath,${package_folder}/..")
set(examples "${prefix}/share/fftscope/examples")
run("${C_COMPILER}" -std=c99 -Wall -Wextra -Wpedantic -Werror "${examples}/c/example.c" ${flags} -o "${prefix}/c-example")
run("${prefix}/c-example")
find_program(gfortran gfortran)
if(gfortran)
  run("${gfortran}" -std=f2018 -I/usr/include "-J${prefix}" "${examples}/fortran/fftscope.f90" "${examples}/fortran/example.f90"
      ${flags} -o "${prefix}/fortran-example")
  run("${prefix}/fortran-example")
endif()
