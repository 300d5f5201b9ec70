find_package(GTest REQUIRED)

fftscope_sources(sources support)
add_library(fftscope-test-support STATIC ${sources})
target_link_libraries(fftscope-test-support PUBLIC fftscope::core fmt::fmt GTest::gmock)
# The tests' own code need not be fast, and compiles in half the time like this.
target_compile_options(fftscope-test-support INTERFACE -O0)

fftscope_sources(sources core core/*)
add_executable(core-tests ${sources})
target_link_libraries(core-tests PRIVATE fftscope-test-support)
target_precompile_headers(core-tests PRIVATE ${FFTSCOPE_COMMON_HEADERS} <gmock/gmock.h>)
add_dependencies(core-tests fftscope-modules)
add_test(NAME core COMMAND core-tests --gtest_brief=1)
