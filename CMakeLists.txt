# The four libraries, for add_subdirectory() and FetchContent. Only those that a program links
# are built. The firmware itself is built by the Makefile.
cmake_minimum_required(VERSION 3.14)
project(rvcalc LANGUAGES C)

add_subdirectory(lib/fxp EXCLUDE_FROM_ALL)
add_subdirectory(lib/mathex EXCLUDE_FROM_ALL)
add_subdirectory(lib/coro EXCLUDE_FROM_ALL)
add_subdirectory(lib/store EXCLUDE_FROM_ALL)
