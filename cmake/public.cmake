# The targets for other projects, which are the same whether they include this one or find it installed. docs/install.md
# lists them.
set(sealed_dir "${PROJECT_BINARY_DIR}/lib/sealed")
set(sealed_archives "${sealed_dir}/libtandem.a")
set(unsealed "$<TARGET_FILE:tandem_engine>" "${rapier_archive}")
if(TARGET tandem_client)
    list(APPEND sealed_archives "${sealed_dir}/libtandem_client.a")
    list(APPEND unsealed "$<TARGET_FILE:tandem_client>")
    tandem_hide_paths(tandem_client)
endif()
add_custom_command(
    OUTPUT ${sealed_archives}
    COMMAND "${PROJECT_SOURCE_DIR}/scripts/seal-engine" "${sealed_dir}" ${unsealed}
    DEPENDS ${unsealed} "${PROJECT_SOURCE_DIR}/scripts/seal-engine" "${PROJECT_SOURCE_DIR}/scripts/seal"
    COMMENT "Sealing the engine's archives"
    VERBATIM)
add_custom_target(tandem_sealed DEPENDS ${sealed_archives})
add_dependencies(tandem_sealed tandem_engine)

# Makes Tandem::NAME, which links the sealed ARCHIVES and then the LIBRARIES.
function(tandem_public_library name)
    cmake_parse_arguments(PARSE_ARGV 1 its "" "" "ARCHIVES;LIBRARIES")
    set(target tandem_public_${name})
    add_library(${target} INTERFACE)
    add_library(Tandem::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} SYSTEM ON)
    foreach(archive IN LISTS its_ARCHIVES)
        add_dependencies(${target} tandem_sealed)
        target_link_libraries(${target} INTERFACE
            "$<BUILD_INTERFACE:${sealed_dir}/${archive}>" "$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/lib/${archive}>")
    endforeach()
    target_link_libraries(${target} INTERFACE ${its_LIBRARIES})
endfunction()

tandem_public_library(headers LIBRARIES m)
target_include_directories(tandem_public_headers INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:include>")
target_compile_options(tandem_public_headers INTERFACE "$<$<COMPILE_LANGUAGE:C,CXX>:-ffp-contract=off>")

tandem_public_library(tandem ARCHIVES libtandem.a LIBRARIES tandem_public_headers)
if(TARGET tandem_client)
    tandem_public_library(client ARCHIVES libtandem_client.a libtandem.a LIBRARIES tandem_public_headers websockets uv)
endif()
if(TARGET tandem)
    add_executable(Tandem::program ALIAS tandem)
    set_target_properties(tandem PROPERTIES EXPORT_NAME program)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/package/TandemGame.cmake")
