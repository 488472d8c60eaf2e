# What find_package(rvcalc) reads. Each library that was installed is a component.
include("${CMAKE_CURRENT_LIST_DIR}/rvcalcTargets.cmake")

foreach(rvcalc_library IN LISTS rvcalc_FIND_COMPONENTS)
    if(TARGET rvcalc::${rvcalc_library})
        set(rvcalc_${rvcalc_library}_FOUND TRUE)
    elseif(rvcalc_FIND_REQUIRED_${rvcalc_library})
        set(rvcalc_FOUND FALSE)
        set(rvcalc_NOT_FOUND_MESSAGE "This installation has no library named ${rvcalc_library}.")
    endif()
endforeach()
