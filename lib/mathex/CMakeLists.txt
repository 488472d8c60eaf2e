# The target rvcalc::mathex, for any C11 compiler.
cmake_minimum_required(VERSION 3.14)
project(rvcalc_mathex LANGUAGES C)

file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
add_library(rvcalc_mathex STATIC ${sources})
add_library(rvcalc::mathex ALIAS rvcalc_mathex)
target_include_directories(rvcalc_mathex PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
# Only where C is enabled, since CMake refuses a C feature in a project that is all C++.
target_compile_features(rvcalc_mathex PUBLIC $<$<BOOL:$<C_COMPILER_ID>>:c_std_11>)
# So that a link with --gc-sections keeps only what the program uses.
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(rvcalc_mathex PRIVATE -ffunction-sections -fdata-sections)
endif()

if(NOT TARGET rvcalc::fxp)
    add_subdirectory(../fxp fxp)
endif()
target_link_libraries(rvcalc_mathex PUBLIC rvcalc::fxp)
