# A folder uses only the folders listed above it.
milliard_library(base PUBLIC fmt::fmt PRIVATE PkgConfig::XXHASH)

milliard_library(geometry PUBLIC milliard_base)

# ERFA is also the reference that tests hold this folder against. HEALPix's flags would switch on OpenMP for us.
milliard_library(sky PUBLIC milliard_geometry PkgConfig::ERFA PRIVATE PkgConfig::WCSLIB ${HEALPIX_LINK_LIBRARIES})
target_include_directories(milliard_sky SYSTEM PRIVATE ${HEALPIX_INCLUDE_DIRS})

milliard_library(table PUBLIC milliard_base PRIVATE Qt6::Core)

milliard_library(scan PUBLIC milliard_table milliard_geometry Threads::Threads PRIVATE TBB::tbb)

milliard_library(net PUBLIC milliard_scan PRIVATE Qt6::Core CURL::libcurl)

milliard_library(formats PUBLIC milliard_net milliard_sky PRIVATE Qt6::Core Qt6::Sql HDF5::HDF5 PkgConfig::CFITSIO
    FastFloat::fast_float ZLIB::ZLIB EXPAT::EXPAT SQLite::SQLite3 nlohmann_json::nlohmann_json ${YAML_CPP_LIBRARIES})

milliard_library(demo PUBLIC milliard_formats milliard_sky)

milliard_library(expr PUBLIC milliard_scan PRIVATE milliard_formats milliard_sky milliard_simd FastFloat::fast_float)
# On x86, GCC interleaves independent chains of arithmetic only when asked to.
set_source_files_properties(expr/vector_maths.cpp expr/healpix_kernel.cpp PROPERTIES
    COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")

milliard_library(select PUBLIC milliard_expr milliard_sky)

milliard_library(binning PUBLIC milliard_expr PRIVATE milliard_simd)

milliard_library(analysis PUBLIC milliard_binning milliard_select milliard_sky
    PRIVATE milliard_simd PkgConfig::HWY_SORT Eigen3::Eigen)

milliard_library(index PUBLIC milliard_select milliard_analysis PRIVATE milliard_simd)

milliard_library(aggregate PUBLIC milliard_analysis PRIVATE milliard_simd)

milliard_library(learn PUBLIC milliard_scan PRIVATE milliard_simd PkgConfig::HWY_SORT Eigen3::Eigen nanoflann::nanoflann)

milliard_library(engine PUBLIC milliard_formats milliard_index milliard_aggregate milliard_learn
    PRIVATE nlohmann_json::nlohmann_json PkgConfig::HWY_SORT)

milliard_library(document PUBLIC milliard_engine PRIVATE milliard_sky Qt6::Core)

milliard_library(insight PUBLIC milliard_document)

milliard_library(query PUBLIC milliard_document PRIVATE Qt6::Core)

milliard_library(served PUBLIC milliard_engine PRIVATE Qt6::Core PkgConfig::ZSTD)

milliard_library(node PUBLIC milliard_query milliard_served PRIVATE Qt6::Network PkgConfig::HTTPLIB OpenSSL::SSL)
milliard_join_sources(served node)

milliard_library(remote PUBLIC milliard_query PRIVATE Qt6::Core)

milliard_library(pushdown PUBLIC milliard_remote PRIVATE Qt6::Core nlohmann_json::nlohmann_json)
milliard_join_sources(pushdown)

milliard_library(routing PUBLIC milliard_pushdown milliard_served)

milliard_library(samp PUBLIC milliard_remote PRIVATE Qt6::Core PkgConfig::HTTPLIB)

milliard_library(script PUBLIC milliard_samp milliard_insight PRIVATE Qt6::Core nlohmann_json::nlohmann_json)
file(GLOB manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md
    ${PROJECT_SOURCE_DIR}/docs/archive.png ${PROJECT_SOURCE_DIR}/docs/tutorial/*.png)
list(FILTER manual EXCLUDE REGEX "/(architecture|gallery).md$")
qt_add_resources(milliard_script manual PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${manual})

milliard_join_sources(net engine document insight query remote routing samp script)

add_library(milliard_core INTERFACE)
get_directory_property(folders BUILDSYSTEM_TARGETS)
list(FILTER folders EXCLUDE REGEX "_core$|_resources_|_other_files$")
target_link_libraries(milliard_core INTERFACE ${folders})
