find_package(CLI11 REQUIRED)

# CLI11 takes long to compile, so one file holds all use of it, for both programs.
add_library(fftscope-arguments STATIC arguments.cpp)
target_link_libraries(fftscope-arguments PUBLIC fftscope::core fmt::fmt PRIVATE CLI11::CLI11)
target_compile_definitions(fftscope-arguments PRIVATE FFTSCOPE_VERSION="${PROJECT_VERSION}")
target_compile_options(fftscope-arguments PRIVATE -O0)

fftscope_sources(sources cli)
add_executable(fftscope-cli ${sources})
target_link_libraries(fftscope-cli PRIVATE fftscope-arguments nlohmann_json::nlohmann_json)
target_precompile_headers(fftscope-cli PRIVATE ${FFTSCOPE_COMMON_HEADERS} <nlohmann/json.hpp>)
target_compile_options(fftscope-cli PRIVATE -O1)
add_dependencies(fftscope-cli fftscope-modules)
install(TARGETS fftscope-cli)

# The core library starts these, so they lie beside it.
foreach(name reader engine)
  add_executable(fftscope-${name} ${name}/main.cpp)
  target_link_libraries(fftscope-${name} PRIVATE fftscope::core fmt::fmt)
  set_target_properties(fftscope-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  add_dependencies(fftscope-modules fftscope-${name})
  install(TARGETS fftscope-${name} RUNTIME DESTINATION ${CMAKE_INSTALL_LIBDIR})
endforeach()

if(FFTSCOPE_GUI)
  add_executable(fftscope gui/main.cpp)
  target_link_libraries(fftscope PRIVATE fftscope-arguments fftscope-ui)
  add_dependencies(fftscope fftscope-modules)
  install(TARGETS fftscope)
endif()
