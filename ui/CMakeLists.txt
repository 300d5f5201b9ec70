find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets PrintSupport Svg GLOBAL)
# The library without the suffix is for Qt 5.
find_library(QCUSTOMPLOT_LIBRARY QCustomPlotQt6 REQUIRED)

fftscope_sources(sources . model figure widgets plots dialogs)
add_library(fftscope-ui STATIC ${sources})
set_target_properties(fftscope-ui PROPERTIES AUTOMOC ON)
target_link_libraries(fftscope-ui PUBLIC fftscope::core Qt6::Widgets Qt6::PrintSupport Qt6::Svg ${QCUSTOMPLOT_LIBRARY}
                      fmt::fmt PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(fftscope-ui PUBLIC QCUSTOMPLOT_USE_LIBRARY)
# Pixels are made in the core, so this code need not be fast.
target_compile_options(fftscope-ui PRIVATE -O0)
target_precompile_headers(fftscope-ui PRIVATE ${FFTSCOPE_COMMON_HEADERS} <QtWidgets> <qcustomplot.h>)
qt_add_resources(fftscope-ui resources PREFIX / BASE ../resources FILES ../resources/fftscope.png ../resources/examples/gpu.h5)
