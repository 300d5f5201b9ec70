include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/fftscope)
install(TARGETS fftscope-core EXPORT fftscope)
install(EXPORT fftscope NAMESPACE fftscope:: FILE fftscope-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(fftscope-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/fftscope-config-version.cmake DESTINATION ${package_dir})
install(DIRECTORY core DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/fftscope FILES_MATCHING PATTERN "*.hpp"
        PATTERN cuda EXCLUDE PATTERN causes EXCLUDE PATTERN modules EXCLUDE PATTERN preload EXCLUDE PATTERN tiff_file.hpp EXCLUDE
        PATTERN fftw_api.hpp EXCLUDE PATTERN column_transform.hpp EXCLUDE PATTERN remote EXCLUDE
        PATTERN answers_json.hpp EXCLUDE PATTERN remote_engines.hpp EXCLUDE PATTERN c_api EXCLUDE PATTERN outcome EXCLUDE)
install(FILES core/c_api/fftscope.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
# Its paths start from its own folder, so that the installation can be moved.
file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/fftscope.pc.in fftscope.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/fftscope.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The fftscope developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(FFTSCOPE_GUI)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core")
endif()
include(CPack)
