# Another project, which takes the libraries from the folder RVCALC, or with FETCH from that archive.
cmake_minimum_required(VERSION 3.14)
project(consumer LANGUAGES C CXX)

if(FETCH)
    include(FetchContent)
    FetchContent_Declare(rvcalc URL ${RVCALC})
    FetchContent_MakeAvailable(rvcalc)
else()
    add_subdirectory(${RVCALC} rvcalc)
endif()

add_executable(bill bill.cpp)
target_compile_options(bill PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(bill PRIVATE rvcalc::mathex)
