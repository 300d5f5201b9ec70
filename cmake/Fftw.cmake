# Gives a shared library a copy of FFTW whose symbols are hidden. A user's program then keeps its own planner,
# wisdom and thread count, and one that links cuFFTW or MKL cannot have its results checked by themselves.
set(fftw_parts fftw3f_threads fftw3_threads fftw3l_threads fftw3f fftw3 fftw3l)

# Links FFTW's static libraries, if there are some that can be part of a shared one.
function(link_fftw_archives target succeeded)
  foreach(name ${fftw_parts})
    find_library(${name}_ARCHIVE lib${name}.a HINTS ${Fftw_LIBRARY_DIRS})
    list(APPEND archives ${${name}_ARCHIVE})
    list(APPEND hiding LINKER:--exclude-libs,lib${name}.a)
  endforeach()
  if(NOT archives MATCHES NOTFOUND)
    include(CheckCSourceCompiles)
    set(CMAKE_REQUIRED_FLAGS -fPIC)
    set(CMAKE_REQUIRED_INCLUDES ${Fftw_INCLUDE_DIRS})
    set(CMAKE_REQUIRED_LIBRARIES ${archives} m)
    set(CMAKE_REQUIRED_LINK_OPTIONS -shared ${hiding})
    check_c_source_compiles("#include <fftw3.h>
      int main(void) { return fftwf_init_threads() + fftw_init_threads() + fftwl_init_threads(); }"
      FFTW_ARCHIVES_ARE_RELOCATABLE)
  endif()
  if(FFTW_ARCHIVES_ARE_RELOCATABLE)
    target_link_libraries(${target} PRIVATE ${archives})
    target_link_options(${target} PRIVATE ${hiding})
  endif()
  set(${succeeded} ${FFTW_ARCHIVES_ARE_RELOCATABLE} PARENT_SCOPE)
endfunction()

# Links copies of FFTW's shared libraries, in which the files and every symbol have "fftscope" before their names.
function(link_renamed_fftw target patchelf libraries)
  execute_process(COMMAND ${CMAKE_NM} --dynamic --defined-only ${libraries} OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL " [A-Za-z] [A-Za-z0-9_]*fftw[A-Za-z0-9_]*" symbols "${table}")
  list(TRANSFORM symbols REPLACE "^ . (.*)" "\\1 fftscope_\\1\n" OUTPUT_VARIABLE pairs)
  list(TRANSFORM pairs PREPEND "#pragma redefine_extname " OUTPUT_VARIABLE pragmas)
  string(JOIN "" pairs ${pairs})
  string(JOIN "" pragmas ${pragmas})
  file(CONFIGURE OUTPUT fftw_names.txt CONTENT "${pairs}")
  file(CONFIGURE OUTPUT fftw_names.h CONTENT "${pragmas}")
  target_compile_options(${target} PRIVATE "SHELL:-include \"${CMAKE_CURRENT_BINARY_DIR}/fftw_names.h\"")
  foreach(name ${fftw_parts})
    set(copy ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libfftscope-${name}.so)
    string(REPLACE _threads "" base ${name})
    add_custom_command(OUTPUT ${copy} DEPENDS ${${name}_LIBRARY} VERBATIM
      COMMAND ${patchelf} --rename-dynamic-symbols fftw_names.txt --output ${copy} ${${name}_LIBRARY}
      COMMAND ${patchelf} --replace-needed lib${base}.so.3 libfftscope-${base}.so ${copy}
      COMMAND ${patchelf} --set-soname libfftscope-${name}.so ${copy}
      COMMAND ${patchelf} --force-rpath --set-rpath $ORIGIN ${copy})
    target_sources(${target} PRIVATE ${copy})
    target_link_libraries(${target} PRIVATE ${copy})
    install(FILES ${copy} DESTINATION ${CMAKE_INSTALL_LIBDIR})
  endforeach()
endfunction()

function(can_rename_symbols result patchelf)
  execute_process(COMMAND ${patchelf} --help OUTPUT_VARIABLE help ERROR_VARIABLE help)
  if(NOT help MATCHES rename-dynamic-symbols)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

function(fftscope_link_fftw target)
  target_include_directories(${target} SYSTEM PRIVATE ${Fftw_INCLUDE_DIRS})
  foreach(name ${fftw_parts})
    find_library(${name}_LIBRARY ${name} HINTS ${Fftw_LIBRARY_DIRS} REQUIRED)
    list(APPEND libraries ${${name}_LIBRARY})
  endforeach()
  link_fftw_archives(${target} is_linked)
  if(is_linked)
    return()
  endif()
  find_program(PATCHELF patchelf VALIDATOR can_rename_symbols)
  if(PATCHELF)
    link_renamed_fftw(${target} ${PATCHELF} "${libraries}")
  else()
    message(WARNING "There is neither patchelf 0.18 nor a static FFTW built with --with-pic, so a program that links "
                    "fftscope will share its FFTW. See docs/install.md. fftscope's own programs are not affected.")
    target_link_libraries(${target} PRIVATE ${libraries})
  endif()
endfunction()
