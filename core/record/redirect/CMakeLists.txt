# The library that keeps a throwaway run from writing the user's files. It uses nothing but the C library.
add_library(fftscope-redirect MODULE redirect.cpp)
set_target_properties(fftscope-redirect PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_include_directories(fftscope-redirect PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(fftscope-redirect PRIVATE -O2 -fno-exceptions -fno-sanitize=all -U_FORTIFY_SOURCE)
target_link_options(fftscope-redirect PRIVATE -fno-sanitize=all -static-libstdc++ LINKER:--exclude-libs,ALL LINKER:-z,now)
target_link_libraries(fftscope-redirect PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(fftscope-modules fftscope-redirect)
install(TARGETS fftscope-redirect LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
