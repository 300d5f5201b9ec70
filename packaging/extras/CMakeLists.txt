# Builds what fftscope needs and conda-forge lacks, from the packages of Debian 12, each pinned by its hash.
cmake_minimum_required(VERSION 3.25)
project(fftscope-extras LANGUAGES C CXX)
include(ExternalProject)
include(FetchContent)

set(DEBIAN_MIRROR "" CACHE STRING "The address of a Debian mirror, without pool/")
set(licences share/licences)

# Unpacks a file of the mirror, and sets the variable `name` to its folder.
macro(fetch name file hash)
  FetchContent_Declare(${name} URL ${DEBIAN_MIRROR}/pool/main/${file} URL_HASH SHA256=${hash} SOURCE_SUBDIR not-built)
  FetchContent_MakeAvailable(${name})
  set(${name} ${${name}_SOURCE_DIR})
endmacro()

# Installs `part` of a package that holds no machine code.
function(install_from_deb name file hash part destination)
  FetchContent_Declare(${name} URL ${DEBIAN_MIRROR}/pool/main/${file} URL_HASH SHA256=${hash} DOWNLOAD_NO_EXTRACT ON
                       DOWNLOAD_NAME package.deb)
  FetchContent_MakeAvailable(${name})
  set(folder ${${name}_SOURCE_DIR})
  file(ARCHIVE_EXTRACT INPUT ${folder}/package.deb DESTINATION ${folder})
  file(ARCHIVE_EXTRACT INPUT ${folder}/data.tar.xz DESTINATION ${folder})
  install(DIRECTORY ${folder}/usr/${part}/ DESTINATION ${destination})
  install(FILES ${folder}/usr/share/doc/${name}/copyright DESTINATION ${licences}/${name})
endfunction()

function(build_library name source licence)
  set(stage ${PROJECT_BINARY_DIR}/${name}-stage)
  ExternalProject_Add(build-${name} SOURCE_DIR ${source} CMAKE_ARGS ${ARGN} -DCMAKE_BUILD_TYPE=Release
                      -DCMAKE_TOOLCHAIN_FILE=${CMAKE_TOOLCHAIN_FILE} -DCMAKE_INSTALL_PREFIX=${stage}
                      -DCMAKE_CXX_FLAGS_RELEASE=-DNDEBUG -DCMAKE_POLICY_VERSION_MINIMUM=3.5)
  install(DIRECTORY ${stage}/include ${stage}/lib DESTINATION .)
  install(FILES ${source}/${licence} DESTINATION ${licences}/${name})
endfunction()

install_from_deb(libvkfft-dev v/vkfft/libvkfft-dev_1.2.26+ds1-1_all.deb
                 6a31888d371ff7afef52d13ac87cbccf040426a4c26a785c68f37d723f5605d5 include include)

fetch(nifti n/nifticlib/nifticlib_3.0.1.orig.tar.gz 868b611b5f8a3a73809436c9072db50db4975615905f0bd5fb7b1432e6d24b37)
build_library(nifticlib ${nifti} LICENSE -DBUILD_SHARED_LIBS=ON -DNIFTI_BUILD_APPLICATIONS=OFF -DNIFTI_BUILD_TESTING=OFF
             -DBUILD_TESTING=OFF -DUSE_NIFTICDF_CODE=OFF -DNIFTI_INSTALL_NO_DOCS=ON -DGIT_REPO_VERSION=3.0.1)

fetch(ismrmrd i/ismrmrd/ismrmrd_1.8.0.orig.tar.gz a90bf4936959b826d795d3f47f292e14e9034330a8d787d5f5fa45708e0ca2aa)
build_library(ismrmrd ${ismrmrd} LICENSE -DUSE_SYSTEM_PUGIXML=ON -DBUILD_TESTS=OFF -DBUILD_UTILITIES=OFF -DBUILD_EXAMPLES=OFF)

# conda-forge's GDCM has no headers.
fetch(gdcm g/gdcm/gdcm_3.0.21.orig.tar.gz 7c456162a2de722cc90e3bdc46900302b1c367540a7131268d7bfd2a819cb5ed)
build_library(gdcm ${gdcm} Copyright.txt -DGDCM_BUILD_SHARED_LIBS=ON -DGDCM_BUILD_DOCBOOK_MANPAGES=OFF
              -DGDCM_USE_SYSTEM_EXPAT=ON -DGDCM_USE_SYSTEM_OPENJPEG=ON -DGDCM_USE_SYSTEM_UUID=ON -DGDCM_USE_SYSTEM_ZLIB=ON)
install(FILES ${gdcm}/Utilities/gdcmcharls/License.txt DESTINATION ${licences}/gdcm RENAME charls.txt)
install(FILES ${gdcm}/Utilities/gdcmjpeg/README DESTINATION ${licences}/gdcm RENAME jpeg.txt)

if(NOT FFTSCOPE_GUI)
  return()
endif()

install_from_deb(bootstrap-icons b/bootstrap-icons/bootstrap-icons_1.10.3+dfsg-1_all.deb
                 223ffb85aa28b15953e2551a1f69a55a5726dd9280555d9b6b184bf93b7d4970 share/bootstrap-icons share/bootstrap-icons)
install_from_deb(fonts-inter f/fonts-inter/fonts-inter_4.0~beta7+ds-1_all.deb
                 6afd9014550e04b58bccf64b94f92ae1dbfd8018489b92de835408970234c24c share/fonts share/fonts)
install_from_deb(fonts-dejavu-core f/fonts-dejavu/fonts-dejavu-core_2.37-6_all.deb
                 8892669e51aab4dc56682c8e39d8ddb7d70fad83c369344e1e240bf3ca22bb76 share/fonts share/fonts)

fetch(qcustomplot q/qcustomplot/qcustomplot_2.1.0+dfsg1.orig.tar.gz b633167e3d4352ea5aa66bb7d51f7db43b82558cdab9231823ae8af338ab22d4)
fetch(patches q/qcustomplot/qcustomplot_2.1.0+dfsg1-3.1.debian.tar.xz d176bc930aae1f5e3152fa55a6488c21791db4efc0fcc243998aedee1338ce4c)
# QCustomPlot 2.1.0 needs this one of Debian's patches for Qt 6.
set(patched ${PROJECT_BINARY_DIR}/qcustomplot)
file(COPY ${qcustomplot}/qcustomplot.cpp DESTINATION ${patched})
if(NOT EXISTS ${patched}/qcustomplot.h)
  execute_process(COMMAND patch --silent --binary --output ${patched}/qcustomplot.h ${qcustomplot}/qcustomplot.h
                          ${patches}/patches/02_fix_header_build.patch COMMAND_ERROR_IS_FATAL ANY)
endif()
find_package(Qt6 REQUIRED COMPONENTS Widgets PrintSupport)
add_library(QCustomPlotQt6 SHARED ${patched}/qcustomplot.cpp ${patched}/qcustomplot.h)
set_target_properties(QCustomPlotQt6 PROPERTIES AUTOMOC ON)
target_compile_definitions(QCustomPlotQt6 PRIVATE QCUSTOMPLOT_COMPILE_LIBRARY)
target_compile_options(QCustomPlotQt6 PRIVATE -w -O1)
target_link_libraries(QCustomPlotQt6 PRIVATE Qt6::Widgets Qt6::PrintSupport)
install(TARGETS QCustomPlotQt6)
install(FILES ${patched}/qcustomplot.h DESTINATION include)
install(FILES ${qcustomplot}/GPL.txt DESTINATION ${licences}/qcustomplot)
