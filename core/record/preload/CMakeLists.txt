# The library that is loaded into the user's program. It brings its own hidden C++ runtime, and never a sanitizer's.
fftscope_sources(sources .)
add_library(fftscope-recorder MODULE ${sources} ../strided.cpp)
set_target_properties(fftscope-recorder PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_include_directories(fftscope-recorder PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(fftscope-recorder SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
# Its dlsym relies on a tail call, which takes -O2.
target_compile_options(fftscope-recorder PRIVATE -O2 -fno-sanitize=all)
target_link_options(fftscope-recorder PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc LINKER:-z,now
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_libraries(fftscope-recorder PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(fftscope-modules fftscope-recorder)
install(TARGETS fftscope-recorder LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})

# It runs these hooks in any Python that the program starts.
set(hooks ${PROJECT_SOURCE_DIR}/python/fftscope/_interception)
file(MAKE_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
file(CREATE_LINK ${hooks} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/fftscope-python-hooks SYMBOLIC)
install(DIRECTORY ${hooks}/ DESTINATION ${CMAKE_INSTALL_LIBDIR}/fftscope-python-hooks FILES_MATCHING PATTERN *.py
        PATTERN __pycache__ EXCLUDE)
