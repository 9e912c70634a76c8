# What find_package(Tandem) reads.
include("${CMAKE_CURRENT_LIST_DIR}/TandemTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/TandemGame.cmake")

foreach(tandem_component IN LISTS Tandem_FIND_COMPONENTS)
    if(TARGET Tandem::${tandem_component})
        set(Tandem_${tandem_component}_FOUND TRUE)
    elseif(Tandem_FIND_REQUIRED_${tandem_component})
        set(Tandem_FOUND FALSE)
        set(Tandem_NOT_FOUND_MESSAGE "Tandem has no component '${tandem_component}'")
    endif()
endforeach()
