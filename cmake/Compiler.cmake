option(MILLIARD_WERROR "Treat compiler warnings as errors" OFF)
option(MILLIARD_FUZZ "Instrument for libFuzzer, which needs Clang" OFF)
set(MILLIARD_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${MILLIARD_WERROR})

# A fused multiply-add would move bin edges away from numpy's.
add_compile_options(-ffp-contract=off -fno-math-errno)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-error=invalid-pch)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # It sees an overlap in every `"text" + std::string` (GCC bug 105329).
    add_compile_options(-Wno-restrict)
endif()

if(MILLIARD_SANITIZE)
    add_compile_options(-O1 -g1 -fsanitize=${MILLIARD_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${MILLIARD_SANITIZE})
    # Instrumented code draws false warnings from GCC, and its frames are too large for the deepest expression.
    add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
    # The thread sanitizer takes a program that QProcess has started another from for the child of a fork.
    set(MILLIARD_TEST_LAUNCHER
        env TSAN_OPTIONS=die_after_fork=0:suppressions=${PROJECT_SOURCE_DIR}/tests/tsan.supp prlimit --stack=67108864:)
endif()

if(MILLIARD_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_program(CCACHE ccache)
if(CCACHE)
    # With relative paths, a second checkout finds the first one's objects. Precompiled headers need the sloppiness.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
        CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()

find_program(MOLD mold)
if(MOLD)
    add_link_options(-fuse-ld=mold)
endif()

# Qt 6.4's moc cannot parse libstdc++'s <concepts> unless it has seen the library's macros before.
list(APPEND CMAKE_CXX_COMPILER_PREDEFINES_COMMAND -include cstddef)
