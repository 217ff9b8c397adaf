milliard_library(gui PUBLIC milliard_actions PRIVATE nlohmann_json::nlohmann_json)
set_target_properties(milliard_gui PROPERTIES AUTOMOC ON)

milliard_library(cli PUBLIC milliard_gui PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(milliard_cli PRIVATE MILLIARD_VERSION="${PROJECT_VERSION}")
set_source_files_properties(gui/application.cpp PROPERTIES COMPILE_DEFINITIONS MILLIARD_VERSION="${PROJECT_VERSION}")

milliard_join_sources(cli)

add_executable(milliard main.cpp)
target_link_libraries(milliard PRIVATE milliard_cli)
set_target_properties(milliard PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS milliard)

add_subdirectory(parquet)
add_subdirectory(python)
