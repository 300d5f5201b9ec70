add_custom_target(fuzzers)
foreach(target npy cfl text source kernel capture mrc netpbm safetensors torch tiff-description dicom-layout
        server client)
  add_executable(fuzz-${target} fuzzer.cpp ${PROJECT_SOURCE_DIR}/core/io/modules/dicom/dicom_layout.cpp)
  target_compile_definitions(fuzz-${target} PRIVATE FFTSCOPE_FUZZ_TARGET="${target}")
  target_link_libraries(fuzz-${target} PRIVATE fftscope::core PkgConfig::Zip nlohmann_json::nlohmann_json)
  target_link_options(fuzz-${target} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz-${target})
endforeach()
