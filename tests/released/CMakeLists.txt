cmake_minimum_required(VERSION 3.25)
project(released_client CXX)

find_package(fftscope 0.1 REQUIRED)
add_executable(client client.cpp)
target_link_libraries(client PRIVATE fftscope::core)
