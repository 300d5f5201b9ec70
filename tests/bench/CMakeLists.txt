find_package(benchmark REQUIRED)

add_executable(core-bench core_bench.cpp)
target_link_libraries(core-bench PRIVATE fftscope::core benchmark::benchmark_main)

if(FFTSCOPE_GUI)
  add_executable(ui-bench ui_bench.cpp)
  target_link_libraries(ui-bench PRIVATE fftscope-ui)
  target_compile_options(ui-bench PRIVATE -O0)
endif()

add_executable(read-bench read_bench.cpp)
target_link_libraries(read-bench PRIVATE fftscope::core)
