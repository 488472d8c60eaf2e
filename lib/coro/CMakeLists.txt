# The target rvcalc::coro, for RISC-V.
cmake_minimum_required(VERSION 3.14)
project(rvcalc_coro LANGUAGES C ASM)

file(GLOB sources CONFIGURE_DEPENDS *.c riscv/*.c riscv/*.S)
add_library(rvcalc_coro STATIC ${sources})
add_library(rvcalc::coro ALIAS rvcalc_coro)
target_include_directories(rvcalc_coro PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
# Only where C is enabled, since CMake refuses a C feature in a project that is all C++.
target_compile_features(rvcalc_coro PUBLIC $<$<BOOL:$<C_COMPILER_ID>>:c_std_11>)
# So that a link with --gc-sections keeps only what the program uses.
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(rvcalc_coro PRIVATE -ffunction-sections -fdata-sections)
endif()

option(CORO_MACHINE_MODE "Tasks run in machine mode, not in supervisor mode" OFF)
target_compile_definitions(rvcalc_coro PUBLIC $<$<BOOL:${CORO_MACHINE_MODE}>:CORO_MACHINE_MODE>)
