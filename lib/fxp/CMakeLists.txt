# The target rvcalc::fxp, for any C11 compiler.
cmake_minimum_required(VERSION 3.14)
project(rvcalc_fxp LANGUAGES C)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(rvcalc_fxp STATIC ${sources})
add_library(rvcalc::fxp ALIAS rvcalc_fxp)
target_include_directories(rvcalc_fxp PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
# Only where C is enabled, since CMake refuses a C feature in a project that is all C++.
target_compile_features(rvcalc_fxp PUBLIC $<$<BOOL:$<C_COMPILER_ID>>:c_std_11>)
# So that a link with --gc-sections keeps only what the program uses.
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(rvcalc_fxp PRIVATE -ffunction-sections -fdata-sections)
endif()
