if(FFTSCOPE_FUZZERS)
  add_subdirectory(fuzz)
  return()
endif()

find_package(GTest REQUIRED)

# Each shard is a process with a share of the program's tests, so that ctest can run them side by side.
function(add_sharded_test name program)
  foreach(shard RANGE 3)
    add_test(NAME ${name}-${shard} COMMAND ${program} --gtest_brief=1)
    set_tests_properties(${name}-${shard} PROPERTIES ENVIRONMENT "GTEST_TOTAL_SHARDS=4;GTEST_SHARD_INDEX=${shard}")
  endforeach()
endfunction()

fftscope_sources(sources support)
add_library(fftscope-test-support STATIC ${sources})
target_link_libraries(fftscope-test-support PUBLIC fftscope::core fmt::fmt GTest::gmock)
target_compile_definitions(fftscope-test-support PRIVATE FFTSCOPE_EXAMPLE_CAPTURE="${PROJECT_SOURCE_DIR}/resources/examples/gpu.h5")
# The tests' own code need not be fast, and compiles in half the time like this.
target_compile_options(fftscope-test-support INTERFACE -O0)

fftscope_sources(sources core core/* app)
add_executable(core-tests ${sources})
target_link_libraries(core-tests PRIVATE fftscope-test-support HDF5::HDF5 TIFF::TIFF Matio::Matio PkgConfig::Zip
                      PkgConfig::Fftw nlohmann_json::nlohmann_json)
# Each optional format is tested with files that its own library writes.
foreach(format dicom nifti fits sound exr ismrmrd)
  if(TARGET fftscope-${format}-library)
    file(GLOB sources CONFIGURE_DEPENDS core/formats/modules/${format}*_test.cpp)
    target_sources(core-tests PRIVATE ${sources})
    target_link_libraries(core-tests PRIVATE fftscope-${format}-library)
  endif()
endforeach()
target_precompile_headers(core-tests PRIVATE ${FFTSCOPE_COMMON_HEADERS} <gmock/gmock.h>)
# A program to record, which is never sanitized, since some of its work is wrong on purpose.
add_executable(fftw-client app/programs/fftw_client.cpp)
target_link_libraries(fftw-client PRIVATE PkgConfig::Fftw Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(fftw-client PRIVATE -O0 -g -fno-sanitize=all)
target_link_options(fftw-client PRIVATE -fno-sanitize=all)
add_dependencies(core-tests fftscope-modules fftscope-cli fftw-client)
if(TARGET fftscope-cuda)
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  add_executable(cufft-client app/programs/cufft_client.cu)
  set_target_properties(cufft-client PROPERTIES CUDA_STANDARD 17 CUDA_ARCHITECTURES 75 UNITY_BUILD OFF)
  target_compile_options(cufft-client PRIVATE -g)
  target_link_options(cufft-client PRIVATE -fno-sanitize=all)
  target_link_libraries(cufft-client PRIVATE CUDA::cufft Threads::Threads)
  add_dependencies(core-tests cufft-client)
endif()
add_sharded_test(core core-tests)

if(FFTSCOPE_GUI)
  find_package(Qt6 REQUIRED COMPONENTS Test)
  fftscope_sources(sources ui)
  add_executable(ui-tests ${sources})
  target_link_libraries(ui-tests PRIVATE fftscope-test-support fftscope-ui Qt6::Test Matio::Matio)
  target_precompile_headers(ui-tests PRIVATE ${FFTSCOPE_COMMON_HEADERS} <gmock/gmock.h> <QtWidgets> <QtTest>)
  add_dependencies(ui-tests fftscope-modules fftscope-cli fftw-client)
  add_sharded_test(window ui-tests)
endif()

if(NOT FFTSCOPE_SANITIZERS)
  add_test(NAME installed COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DGENERATOR=${CMAKE_GENERATOR}
           -DCOMPILER=${CMAKE_CXX_COMPILER} -DC_COMPILER=${CMAKE_C_COMPILER}
           -P ${CMAKE_CURRENT_SOURCE_DIR}/app/installed.cmake)
  # The Python on the PATH need not be the one that has the system's packages.
  find_program(PYTHON python3 HINTS /usr/bin REQUIRED)
  add_test(NAME porting COMMAND ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/app/run_page.py ${PROJECT_SOURCE_DIR}/docs/porting.md
           ${PROJECT_SOURCE_DIR}/resources/examples/porting $<TARGET_FILE_DIR:fftscope-cli>)
  # The package as it lies in a wheel, with this build in the place of the wheel's own.
  set(package ${PROJECT_BINARY_DIR}/python/fftscope)
  file(MAKE_DIRECTORY ${package}/_native)
  file(GLOB package_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/python/fftscope ${PROJECT_SOURCE_DIR}/python/fftscope/*)
  foreach(name ${package_files})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/python/fftscope/${name} ${package}/${name} SYMBOLIC)
  endforeach()
  foreach(name bin lib)
    file(CREATE_LINK ${PROJECT_BINARY_DIR}/${name} ${package}/_native/${name} SYMBOLIC)
  endforeach()
  add_test(NAME python COMMAND ${PYTHON} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python)
  set_tests_properties(python PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
  add_subdirectory(bench)
  # Built only by their own presets and tests, but linted with the rest.
  add_library(fftscope-linted OBJECT EXCLUDE_FROM_ALL fuzz/fuzzer.cpp ../resources/examples/own_test/own_test.cpp)
  set_target_properties(fftscope-linted PROPERTIES UNITY_BUILD_BATCH_SIZE 1)
  target_link_libraries(fftscope-linted PRIVATE fftscope::core nlohmann_json::nlohmann_json)
endif()
