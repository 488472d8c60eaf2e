# The four libraries, for add_subdirectory(), FetchContent and `cmake --install`. The firmware
# itself is built by the Makefile.
cmake_minimum_required(VERSION 3.14)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS tools/rvcalc/__init__.py)
file(STRINGS tools/rvcalc/__init__.py version_line REGEX "^VERSION = ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(rvcalc VERSION ${version} LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(RVCALC_INSTALL "Build the libraries that suit the compiler, and install them" ${top_level})

set(installed "")
if(RVCALC_INSTALL)
    set(installed fxp mathex)
    # These two headers refuse the processors that their libraries do not support. The checks do
    # not link, since a bare-metal toolchain may be unable to.
    include(CheckSymbolExists)
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    check_symbol_exists(PORT_WORD "${PROJECT_SOURCE_DIR}/lib/coro/riscv/machine.h" RVCALC_WITH_CORO)
    check_symbol_exists(STORE_MAGIC "${PROJECT_SOURCE_DIR}/lib/store/internal/ring.h"
        RVCALC_WITH_STORE)
    if(RVCALC_WITH_CORO)
        list(APPEND installed coro)
    endif()
    if(RVCALC_WITH_STORE)
        list(APPEND installed store)
    endif()
    list(JOIN installed ", " names)
    message(STATUS "rvcalc's libraries for this processor: ${names}")
endif()

# Any other library is built only if a program links it.
foreach(library fxp mathex coro store)
    if(library IN_LIST installed)
        add_subdirectory(lib/${library})
    else()
        add_subdirectory(lib/${library} EXCLUDE_FROM_ALL)
    endif()
endforeach()

if(RVCALC_INSTALL)
    include(mk/install.cmake)
endif()
