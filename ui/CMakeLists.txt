find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets PrintSupport Svg GLOBAL)
# The library without the suffix is for Qt 5.
find_library(QCUSTOMPLOT_LIBRARY QCustomPlotQt6 REQUIRED)
find_path(QCUSTOMPLOT_INCLUDE_DIR qcustomplot.h REQUIRED)

fftscope_sources(sources . model look commands figure widgets plots program present dialogs)
add_library(fftscope-ui STATIC ${sources})
set_target_properties(fftscope-ui PROPERTIES AUTOMOC ON)
target_link_libraries(fftscope-ui PUBLIC fftscope::core Qt6::Widgets Qt6::PrintSupport Qt6::Svg ${QCUSTOMPLOT_LIBRARY}
                      fmt::fmt PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(fftscope-ui SYSTEM PUBLIC ${QCUSTOMPLOT_INCLUDE_DIR})
target_compile_definitions(fftscope-ui PUBLIC QCUSTOMPLOT_USE_LIBRARY PRIVATE FFTSCOPE_VERSION="${PROJECT_VERSION}")
# Pixels are made in the core, so this code need not be fast.
target_compile_options(fftscope-ui PRIVATE -O0)
target_precompile_headers(fftscope-ui PRIVATE ${FFTSCOPE_COMMON_HEADERS} <QtWidgets> <qcustomplot.h>)
qt_add_resources(fftscope-ui resources PREFIX / BASE ../resources FILES ../resources/fftscope.png ../resources/examples/gpu.h5)

# The icons and the type are built in, so that the window looks the same on every machine.
find_path(FFTSCOPE_ICONS gpu-card.svg PATH_SUFFIXES share/bootstrap-icons/svg DOC "The SVG files of Bootstrap Icons" REQUIRED)
find_path(FFTSCOPE_FONTS Inter-SemiBold.otf PATH_SUFFIXES share/fonts/opentype/inter share/fonts/rsms-inter-fonts
          DOC "The OTF files of the typeface Inter" REQUIRED)
set(icons arrow-counterclockwise arrow-down-up check-circle-fill chevron-down chevron-left chevron-right chevron-up circle-half cpu easel
    folder2-open gpu-card hourglass-split image intersect layout-sidebar layout-sidebar-reverse play-fill
    plus-lg question-circle-fill search stars stop-fill terminal trash x-lg x-octagon-fill)
list(TRANSFORM icons REPLACE ".+" "${FFTSCOPE_ICONS}/\\0.svg")
qt_add_resources(fftscope-ui icons PREFIX /icons BASE ${FFTSCOPE_ICONS} FILES ${icons})
qt_add_resources(fftscope-ui fonts PREFIX /fonts BASE ${FFTSCOPE_FONTS} OPTIONS --no-compress
                 FILES ${FFTSCOPE_FONTS}/Inter-Regular.otf ${FFTSCOPE_FONTS}/Inter-SemiBold.otf ${FFTSCOPE_FONTS}/Inter-Bold.otf)
foreach(package bootstrap-icons fonts-inter)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences/${package} OPTIONAL)
endforeach()
