cmake_minimum_required(VERSION 3.20)
project(own_test CXX)

find_package(fftscope REQUIRED)
add_executable(own_test own_test.cpp)
target_link_libraries(own_test PRIVATE fftscope::core)
