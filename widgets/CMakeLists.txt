set(CMAKE_AUTOMOC ON)

# A folder uses only the folders listed above it.
milliard_library(look PUBLIC milliard_core Qt6::Widgets Qt6::Svg)
file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/*.svg ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(milliard_look icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})

milliard_library(session PUBLIC milliard_look)

milliard_library(controls PUBLIC milliard_session)

milliard_library(drawing PUBLIC milliard_look Qt6::OpenGLWidgets Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6)
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
qt_add_resources(milliard_drawing shaders PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${shaders})

milliard_library(views PUBLIC milliard_controls milliard_drawing)

milliard_library(scripting PUBLIC milliard_views)

milliard_library(panels PUBLIC milliard_views)

milliard_library(dialogs PUBLIC milliard_scripting)

milliard_library(hints PUBLIC milliard_panels milliard_dialogs)

milliard_library(workbench PUBLIC milliard_hints)

milliard_library(vo PUBLIC milliard_workbench)

milliard_library(actions PUBLIC milliard_vo)

milliard_join_sources(look session controls drawing views scripting panels dialogs hints workbench vo actions)
