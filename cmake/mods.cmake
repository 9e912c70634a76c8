# The target `mods`: what the program needs, in lib/mods, to build a mod and to run one. It is left out of the
# default target, so that a game without mods never waits for Wasmtime.
set(mods_dir "${PROJECT_BINARY_DIR}/lib/mods")
set(wasmtime "${mods_dir}/libtandem_wasmtime.so")
tandem_glob(wasmtime_sources "src/mods/wasmtime/src/*.rs" "src/mods/wasmtime/Cargo.*")
add_custom_command(
    OUTPUT "${wasmtime}"
    COMMAND "${PROJECT_SOURCE_DIR}/scripts/build-wasmtime" "${mods_dir}"
    DEPENDS ${wasmtime_sources} "${PROJECT_SOURCE_DIR}/scripts/build-wasmtime"
    COMMENT "Building Wasmtime"
    USES_TERMINAL VERBATIM)
add_custom_target(tandem_wasmtime_build DEPENDS "${wasmtime}")

add_library(tandem_wasmtime INTERFACE)
add_dependencies(tandem_wasmtime tandem_wasmtime_build)
target_include_directories(tandem_wasmtime SYSTEM INTERFACE "${mods_dir}/include")
target_link_directories(tandem_wasmtime INTERFACE "${mods_dir}")
target_link_libraries(tandem_wasmtime INTERFACE -ltandem_wasmtime)

tandem_glob(sandbox_sources "src/mods/sandbox/*.c")
add_library(mods MODULE EXCLUDE_FROM_ALL ${sandbox_sources})
set_target_properties(mods PROPERTIES
    OUTPUT_NAME tandem_sandbox LIBRARY_OUTPUT_DIRECTORY "${mods_dir}" BUILD_RPATH_USE_ORIGIN ON)
target_compile_definitions(mods PRIVATE _GNU_SOURCE)
target_link_libraries(mods PRIVATE tandem_internal tandem_wasmtime)

foreach(folder sdk wit)
    file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/share/tandem/${folder}" SYMBOLIC)
endforeach()
