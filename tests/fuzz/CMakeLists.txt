# With the fuzz preset these are libFuzzer programs. In any other build each replays the inputs in its folder.
foreach(name text votable fits expression adql)
    add_executable(fuzz_${name} ${name}.cpp)
    target_link_libraries(fuzz_${name} PRIVATE milliard_fuzzing)
    if(MILLIARD_FUZZ)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(fuzz_${name} PRIVATE replay.cpp)
        add_test(NAME fuzz_${name} COMMAND ${MILLIARD_TEST_LAUNCHER} $<TARGET_FILE:fuzz_${name}>
            ${CMAKE_CURRENT_SOURCE_DIR}/inputs/${name})
    endif()
endforeach()

add_library(milliard_fuzzing STATIC fuzzing.cpp)
target_link_libraries(milliard_fuzzing PUBLIC milliard_formats milliard_expr Qt6::Core)
target_link_libraries(fuzz_adql PRIVATE milliard_query)
