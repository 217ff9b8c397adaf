# Parsing headers is half of compiling a file of the core, and three quarters of compiling a widget. So all targets
# share three precompiled headers. Only other people's headers go in, so that no edit of ours rebuilds everything.

function(milliard_precompiled_header name)
    cmake_parse_arguments(PARSE_ARGV 1 header "" "" "INCLUDES;LIBRARIES")
    set(target milliard_precompiled_${name})
    file(CONFIGURE OUTPUT ${target}.cpp CONTENT "")
    add_library(${target} STATIC EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
    target_precompile_headers(${target} PRIVATE
        <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex> <numeric> <optional>
        <span> <stop_token> <string> <unordered_map> <variant> <vector> <fmt/format.h> ${header_INCLUDES})
    # Its users link it too, because the compiler takes a precompiled header only under the same macros and options.
    target_link_libraries(${target} PUBLIC fmt::fmt ${header_LIBRARIES})
    target_compile_options(${target} PUBLIC -fPIC)
endfunction()

# Gives each target in `directory` and below it the header that suits its sources.
function(milliard_use_precompiled_headers directory)
    get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
    foreach(target ${targets})
        get_target_property(type ${target} TYPE)
        if(NOT type MATCHES "^(STATIC_LIBRARY|EXECUTABLE)$" OR target MATCHES "^milliard(_precompiled_|-parquet)")
            continue()
        endif()
        get_target_property(sources ${target} SOURCES)
        list(GET sources 0 source)
        cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${directory})
        cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
        if(source MATCHES "^(core|tests/support|tests/fuzz)/")
            set(header milliard_precompiled_standard)
        elseif(source MATCHES "^tests/core/")
            set(header milliard_precompiled_tests)
        else()
            set(header milliard_precompiled_widgets)
        endif()
        target_link_libraries(${target} PRIVATE ${header})
        target_precompile_headers(${target} REUSE_FROM ${header})
    endforeach()

    get_directory_property(subdirectories DIRECTORY ${directory} SUBDIRECTORIES)
    foreach(subdirectory ${subdirectories})
        milliard_use_precompiled_headers(${subdirectory})
    endforeach()
endfunction()

milliard_precompiled_header(standard)
milliard_precompiled_header(widgets
    INCLUDES <QApplication> <QBoxLayout> <QLabel> <QMenu> <QToolButton> <qcustomplot.h>
    LIBRARIES Qt6::Widgets Qt6::OpenGLWidgets Qt6::PrintSupport Qt6::Svg QCustomPlotQt6::QCustomPlotQt6)
if(BUILD_TESTING)
    milliard_precompiled_header(tests INCLUDES <QTest> <random> <rapidcheck.h> LIBRARIES Qt6::Test rapidcheck)
endif()
milliard_use_precompiled_headers(${PROJECT_SOURCE_DIR})
