find_package(Qt6 6.4 REQUIRED COMPONENTS Core Sql Gui Widgets OpenGL OpenGLWidgets PrintSupport Svg)
find_package(QCustomPlotQt6 REQUIRED)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(ZLIB REQUIRED)
find_package(EXPAT REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(fmt REQUIRED)
find_package(FastFloat REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(CFITSIO REQUIRED IMPORTED_TARGET cfitsio)
pkg_check_modules(ERFA REQUIRED IMPORTED_TARGET erfa)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

if(BUILD_TESTING)
    find_package(rapidcheck REQUIRED)
    find_package(Qt6 REQUIRED COMPONENTS Test)
    # Qt would add the checkout's paths for QFINDTESTDATA, and they defeat precompiled headers and ccache.
    set_target_properties(Qt6::Test PROPERTIES INTERFACE_COMPILE_DEFINITIONS QT_TESTLIB_LIB)
endif()

# For folders with kernels: vectorise plain loops too. Our kernels assume a vector length known when compiling.
add_library(milliard_simd INTERFACE)
target_link_libraries(milliard_simd INTERFACE hwy::hwy)
target_compile_definitions(milliard_simd INTERFACE
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
target_compile_options(milliard_simd INTERFACE $<$<CONFIG:Release>:-O3> -fno-trapping-math)
