milliard_library(support PUBLIC milliard_core Qt6::Test rapidcheck PRIVATE milliard_simd)

# Each tst_NAME.cpp under FOLDER is a Qt Test program, linked with the other arguments.
function(milliard_tests folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/tst_*.cpp)
    foreach(source ${sources})
        cmake_path(GET source STEM name)
        add_executable(${name} ${source})
        set_target_properties(${name} PROPERTIES AUTOMOC ON)
        target_link_libraries(${name} PRIVATE milliard_support ${ARGN})
        # Optimising a test's own code takes longer than it saves. At this level GCC warns falsely of variants.
        target_compile_options(${name} PRIVATE -Og $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
        add_test(NAME ${name} COMMAND ${MILLIARD_TEST_LAUNCHER} $<TARGET_FILE:${name}>)
        set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
            "MILLIARD_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache/${name};MILLIARD_SOURCE_DIR=${PROJECT_SOURCE_DIR}")
    endforeach()
endfunction()

milliard_tests(core)
milliard_tests(widgets milliard_views)
milliard_tests(app milliard_gui)

add_executable(window_flight bench/window_flight.cpp)
target_link_libraries(window_flight PRIVATE milliard_support milliard_gui)
add_executable(window_scale bench/window_scale.cpp)
target_link_libraries(window_scale PRIVATE milliard_support milliard_gui)
add_executable(maps bench/maps.cpp)
target_link_libraries(maps PRIVATE milliard_support)
add_executable(rank bench/rank.cpp)
target_link_libraries(rank PRIVATE milliard_support)
add_executable(plans bench/plans.cpp)
target_link_libraries(plans PRIVATE milliard_support)

# Shortcuts reach only the active window, so these take turns.
set(window_tests
    tst_drawing tst_window tst_gestures tst_views tst_workbench tst_file_dialogs tst_search_dialogs tst_archive_window
    tst_samp_window)
set_tests_properties(${window_tests} PROPERTIES RESOURCE_LOCK display)
# Mesa and D-Bus keep memory to the end, and are unloaded before leaks are traced.
set_property(TEST ${window_tests} APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
set_property(TEST tst_cli tst_archive_window APPEND PROPERTY ENVIRONMENT MILLIARD_PROGRAM=$<TARGET_FILE:milliard>)
add_dependencies(tst_cli milliard)
add_dependencies(tst_archive_window milliard)

# Mesa then offers OpenGL 3.3, and refuses our shaders.
add_test(NAME refused_shaders COMMAND ${MILLIARD_TEST_LAUNCHER} $<TARGET_FILE:tst_drawing> shaderAndImageAgree)
set_tests_properties(refused_shaders PROPERTIES TIMEOUT 600 RESOURCE_LOCK display ENVIRONMENT
    "ASAN_OPTIONS=detect_leaks=0;MESA_GL_VERSION_OVERRIDE=3.3;MESA_GLSL_VERSION_OVERRIDE=150;MESA_SHADER_CACHE_DISABLE=true")

if(TARGET milliard-parquet)
    set_property(TEST tst_files tst_parquet APPEND PROPERTY ENVIRONMENT
        MILLIARD_PARQUET=$<TARGET_FILE:milliard-parquet> MILLIARD_PYARROW=${PARQUET_INCLUDE}/../bin/python)
endif()

# Other people's files, with the values that other programs read from them. They are no part of the project.
add_test(NAME corpus COMMAND sh -c [[test -x "$0" || exit 77; exec "$0" "$1"]]
    ${PROJECT_SOURCE_DIR}/../shared/tools/check-corpus $<TARGET_FILE:milliard>)
set_tests_properties(corpus PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)

add_test(NAME random_queries COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/app/random_queries.py $<TARGET_FILE:milliard>)
set_tests_properties(random_queries PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT PYTHONDONTWRITEBYTECODE=1)

add_test(NAME archives COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/app/archives.py $<TARGET_FILE:milliard>)
set_tests_properties(archives PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT PYTHONDONTWRITEBYTECODE=1)

add_test(NAME serve COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/app/serve.py $<TARGET_FILE:milliard>)
set_tests_properties(serve PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT PYTHONDONTWRITEBYTECODE=1)

add_test(NAME cluster COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/app/cluster.py $<TARGET_FILE:milliard>)
set_tests_properties(cluster PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT PYTHONDONTWRITEBYTECODE=1)

add_test(NAME current_clickhouse COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/app/current_clickhouse.py $<TARGET_FILE:milliard>)
set_tests_properties(current_clickhouse PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
    ENVIRONMENT PYTHONDONTWRITEBYTECODE=1)

add_test(NAME engines COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/app/engines.py $<TARGET_FILE:milliard>)
set_tests_properties(engines PROPERTIES TIMEOUT 600 ENVIRONMENT PYTHONDONTWRITEBYTECODE=1)

add_test(NAME releases COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/app/releases.py $<TARGET_FILE:milliard>)
add_test(NAME manual_page COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/app/manual_page.py $<TARGET_FILE:milliard>)
set_tests_properties(releases manual_page PROPERTIES TIMEOUT 600)

add_test(NAME learning COMMAND sh -c [[test -x "$0" || exit 77; exec "$0" "$@"]]
    ${PROJECT_SOURCE_DIR}/build/sklearn/bin/python ${CMAKE_CURRENT_SOURCE_DIR}/app/learning.py $<TARGET_FILE:milliard>)
set_tests_properties(learning PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT OMP_NUM_THREADS=1)

add_test(NAME samp COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/app/samp.py $<TARGET_FILE:milliard> astropy)
add_test(NAME samp_jsamp COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/app/samp.py $<TARGET_FILE:milliard> jsamp)
set_tests_properties(samp samp_jsamp PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT PYTHONDONTWRITEBYTECODE=1)

if(TARGET milliard_python)
    add_test(NAME python COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/app/python.py ${PROJECT_BINARY_DIR})
    set_tests_properties(python PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT PYTHONDONTWRITEBYTECODE=1)
endif()

foreach(name layers links)
    add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/docs/${name}.py)
endforeach()
add_test(NAME examples COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/docs/examples.py ${PROJECT_BINARY_DIR})
set_tests_properties(layers links examples PROPERTIES
    SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT PYTHONDONTWRITEBYTECODE=1)

file(GLOB random_user_sources CONFIGURE_DEPENDS app/random_user/*.cpp)
add_executable(random_user ${random_user_sources})
set_target_properties(random_user PROPERTIES UNITY_BUILD ON)
target_link_libraries(random_user PRIVATE milliard_support milliard_gui)
add_test(NAME random_user COMMAND ${MILLIARD_TEST_LAUNCHER} $<TARGET_FILE:random_user>)
# Software OpenGL would take most of the time.
set_tests_properties(random_user PROPERTIES
    TIMEOUT 600 RESOURCE_LOCK display ENVIRONMENT "ASAN_OPTIONS=detect_leaks=0;MILLIARD_NO_OPENGL=1")

# A sanitizer reserves more addresses than the cap allows.
if(NOT MILLIARD_SANITIZE)
    add_test(NAME limits COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/app/limits.py $<TARGET_FILE:milliard>)
    set_tests_properties(limits PROPERTIES TIMEOUT 600 ENVIRONMENT PYTHONDONTWRITEBYTECODE=1)
endif()

# No test may find the user's own SAMP hub.
get_directory_property(all_tests TESTS)
set_property(TEST ${all_tests} APPEND PROPERTY ENVIRONMENT SAMP_HUB=std-lockurl:file:///nonexistent/samp-lock)

add_subdirectory(fuzz)
