# Gives a shared library a copy of FFTW whose symbols are hidden. A user's program then keeps its own planner,
# wisdom and thread count, and one that links cuFFTW or MKL cannot have its results checked by themselves.
function(fftscope_link_fftw target)
  include(CheckCSourceCompiles)
  target_include_directories(${target} SYSTEM PRIVATE ${Fftw_INCLUDE_DIRS})
  foreach(name fftw3f_threads fftw3_threads fftw3l_threads fftw3f fftw3 fftw3l)
    find_library(${name}_LIBRARY ${name} HINTS ${Fftw_LIBRARY_DIRS} REQUIRED)
    find_library(${name}_ARCHIVE lib${name}.a HINTS ${Fftw_LIBRARY_DIRS})
    list(APPEND libraries ${${name}_LIBRARY})
    list(APPEND archives ${${name}_ARCHIVE})
    list(APPEND hiding LINKER:--exclude-libs,lib${name}.a)
  endforeach()

  if(NOT archives MATCHES NOTFOUND)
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
  else()
    message(WARNING "FFTW has no static libraries built with --with-pic, so a program that links fftscope will "
                    "share its FFTW. See docs/install.md. fftscope's own programs are not affected.")
    target_link_libraries(${target} PRIVATE ${libraries})
  endif()
endfunction()
