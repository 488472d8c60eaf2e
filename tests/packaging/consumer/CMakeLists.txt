# Another project, all in C++. It takes the libraries from the folder FOLDER, from the archive
# ARCHIVE, or from an installed package of at least the version WANTED that has the LIBRARIES.
cmake_minimum_required(VERSION 3.14)
project(consumer LANGUAGES CXX)

if(FOLDER)
    add_subdirectory(${FOLDER} rvcalc)
elseif(ARCHIVE)
    include(FetchContent)
    FetchContent_Declare(rvcalc URL ${ARCHIVE})
    FetchContent_MakeAvailable(rvcalc)
else()
    find_package(rvcalc ${WANTED} REQUIRED ${LIBRARIES})
endif()

add_executable(bill bill.cpp)
target_compile_options(bill PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(bill PRIVATE rvcalc::mathex)
install(TARGETS bill)
