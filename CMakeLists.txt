cmake_minimum_required(VERSION 3.25)
project(Milliard VERSION 0.1.0 DESCRIPTION "Explorer for tables of a billion rows" LANGUAGES C CXX)

include(CTest)
include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Library.cmake)

add_subdirectory(core)
add_subdirectory(widgets)
add_subdirectory(app)

if(BUILD_TESTING)
    add_subdirectory(tests)
endif()

include(cmake/Precompiled.cmake)
include(cmake/Packaging.cmake)
