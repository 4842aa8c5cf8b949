find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets PrintSupport Svg)
find_package(QCustomPlotQt6 REQUIRED)
find_library(WARPMETER_QSCINTILLA qscintilla2_qt6 REQUIRED)

warpmeter_headers(qt HEADERS <QtWidgets> <qcustomplot.h> LINK Qt6::Widgets Qt6::Svg QCustomPlotQt6::QCustomPlotQt6
                  OPTIONS -DQCUSTOMPLOT_USE_LIBRARY ${warpmeter_lightly_optimised})

file(GLOB sources CONFIGURE_DEPENDS */*.cpp */*.hpp)
add_library(warpmeter_gui STATIC ${sources})
set_target_properties(warpmeter_gui PROPERTIES AUTOMOC ON)
target_include_directories(warpmeter_gui PUBLIC .)
target_compile_definitions(warpmeter_gui PUBLIC QCUSTOMPLOT_USE_LIBRARY)
target_link_libraries(warpmeter_gui PUBLIC warpmeter_workflow warpmeter_lesson warpmeter_report
                                           Qt6::Widgets Qt6::Svg QCustomPlotQt6::QCustomPlotQt6 ${WARPMETER_QSCINTILLA})
warpmeter_embed(warpmeter_gui glossary_files "${PROJECT_SOURCE_DIR}/docs/glossary.md")
warpmeter_units(warpmeter_gui 12 HEADERS qt)
