add_library(fuzz-targets OBJECT fuzzer.cpp ${PROJECT_SOURCE_DIR}/core/formats/modules/dicom/dicom_layout.cpp
            ${PROJECT_SOURCE_DIR}/core/formats/modules/dicom/dicom_rle.cpp)
target_link_libraries(fuzz-targets PUBLIC fftscope::core PkgConfig::Zip fmt::fmt nlohmann_json::nlohmann_json)

# Each program chooses its target by its own name.
add_custom_target(fuzzers)
foreach(target npy cfl text source kernel step capture mrc netpbm safetensors torch tiff-description dicom-layout
        dicom-rle nifti image-layout mat5-layout wav-layout server client)
  add_executable(fuzz-${target})
  target_link_libraries(fuzz-${target} PRIVATE fuzz-targets)
  target_link_options(fuzz-${target} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz-${target})
endforeach()
if(TARGET fftscope-nifti)
  add_dependencies(fuzz-nifti fftscope-nifti)
endif()
