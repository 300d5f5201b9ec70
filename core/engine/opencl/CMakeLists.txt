# The kernels are compiled by each device's driver, so their text goes into the library.
set(kernel_files ${CMAKE_CURRENT_SOURCE_DIR}/../device/kernel_arguments.h ${CMAKE_CURRENT_SOURCE_DIR}/../device/kernels.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernel_files})
foreach(file ${kernel_files})
  file(READ ${file} text)
  string(APPEND kernel_text "${text}")
endforeach()
file(CONFIGURE OUTPUT kernel_text.inc CONTENT "R\"kernels(@kernel_text@)kernels\"" @ONLY)

fftscope_sources(sources .)
fftscope_module(opencl ${sources})
target_include_directories(fftscope-opencl SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR} ${VKFFT_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(fftscope-opencl PRIVATE CL_TARGET_OPENCL_VERSION=120 VKFFT_BACKEND=3)

# VkFFT is one large header that writes the text of kernels. Optimising it gains nothing, and takes minutes.
set_source_files_properties(vkfft_plan.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)
