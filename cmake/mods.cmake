# What the program needs, in lib/mods, to build a mod and to run one. A preset leaves it out of the default target, and
# calls it `mods`, so that a game without mods never waits for Wasmtime.
set(mods_dir "${PROJECT_BINARY_DIR}/lib/mods")
set(wasmtime "${mods_dir}/libtandem_wasmtime.a")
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
target_link_libraries(tandem_wasmtime INTERFACE "${wasmtime}" m)
target_link_options(tandem_wasmtime INTERFACE LINKER:--exclude-libs,libtandem_wasmtime.a LINKER:--gc-sections)

tandem_glob(sandbox_sources "src/mods/sandbox/*.c")
add_library(tandem_sandbox MODULE ${sandbox_sources})
set_target_properties(tandem_sandbox PROPERTIES LIBRARY_OUTPUT_DIRECTORY "$<1:${mods_dir}>")
target_compile_definitions(tandem_sandbox PRIVATE _GNU_SOURCE)
target_link_libraries(tandem_sandbox PRIVATE tandem_internal tandem_wasmtime)
tandem_hide_paths(tandem_sandbox)

if(PROJECT_IS_TOP_LEVEL)
    add_custom_target(mods DEPENDS tandem_sandbox)
endif()
if(TANDEM_PRESET)
    set_target_properties(tandem_sandbox PROPERTIES EXCLUDE_FROM_ALL ON)
else()
    add_dependencies(tandem tandem_sandbox)
endif()

foreach(folder sdk wit)
    file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/share/tandem/${folder}" SYMBOLIC)
endforeach()
