# The target rvcalc::store, for any C11 compiler.
cmake_minimum_required(VERSION 3.14)
project(rvcalc_store LANGUAGES C)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(rvcalc_store STATIC ${sources})
add_library(rvcalc::store ALIAS rvcalc_store)
target_include_directories(rvcalc_store PUBLIC .)
target_compile_features(rvcalc_store PUBLIC c_std_11)
