# Builds every source under FOLDER as the library milliard_FOLDER. The other arguments go to target_link_libraries.
function(milliard_library folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    add_library(milliard_${folder} STATIC ${sources})
    target_include_directories(milliard_${folder} PUBLIC ${PROJECT_SOURCE_DIR})
    target_link_libraries(milliard_${folder} ${ARGN})
endfunction()
