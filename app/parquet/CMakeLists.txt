# milliard-parquet links Arrow and nothing else of ours, since Arrow brings its own copies of libraries that Qt uses.
set(MILLIARD_ARROW "$ENV{MILLIARD_ARROW}" CACHE PATH "Where Apache Arrow is installed, unless it is the system's")
set(hints ${MILLIARD_ARROW} $ENV{MILLIARD_ARROW} ${PROJECT_SOURCE_DIR}/build/arrow)
find_path(PARQUET_INCLUDE parquet/arrow/reader.h HINTS ${hints} PATH_SUFFIXES include)
find_library(PARQUET_LIBRARY parquet HINTS ${hints} PATH_SUFFIXES lib)
find_library(ARROW_LIBRARY arrow HINTS ${hints} PATH_SUFFIXES lib)
if(NOT PARQUET_INCLUDE OR NOT PARQUET_LIBRARY OR NOT ARROW_LIBRARY)
    message(STATUS "Apache Arrow was not found, so Parquet will be neither read nor written")
    return()
endif()

cmake_path(GET ARROW_LIBRARY PARENT_PATH libraries)
add_executable(milliard-parquet main.cpp read.cpp write.cpp)
target_include_directories(milliard-parquet PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(milliard-parquet SYSTEM PRIVATE ${PARQUET_INCLUDE})
target_link_directories(milliard-parquet PRIVATE ${libraries})
target_link_libraries(milliard-parquet PRIVATE ${PARQUET_LIBRARY} ${ARROW_LIBRARY})
set_target_properties(milliard-parquet PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH_USE_LINK_PATH ON)
# scripts/run builds only the program, which finds this one beside itself.
add_dependencies(milliard milliard-parquet)
# A package cannot depend on a folder of the builder's.
install(TARGETS milliard-parquet COMPONENT parquet)
