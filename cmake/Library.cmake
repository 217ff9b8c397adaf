# Builds every source under FOLDER as the library milliard_FOLDER. The other arguments go to target_link_libraries.
function(milliard_library folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    add_library(milliard_${folder} STATIC ${sources})
    target_include_directories(milliard_${folder} PUBLIC ${PROJECT_SOURCE_DIR})
    target_link_libraries(milliard_${folder} ${ARGN})
endfunction()

# Compiles the libraries' sources several at a time, which halves the work: they mostly instantiate the same templates.
# It is not for those with loops over rows, where it would change what is inlined.
function(milliard_join_sources)
    list(TRANSFORM ARGN PREPEND milliard_)
    set_target_properties(${ARGN} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 10)
endfunction()
