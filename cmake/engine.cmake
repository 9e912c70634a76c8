# libtandem.a: the layers that run both natively and in the page, and the plugins.
set(engine_folders src/base src/schema src/world src/step src/scene src/physics src/saves src/net plugins)

list(TRANSFORM engine_folders APPEND "/*.c" OUTPUT_VARIABLE patterns)
if(WASI)
    list(APPEND patterns "src/web/*.c")
endif()
tandem_glob(engine_sources ${patterns})

# The build's digest covers the same files on every target, so that a room and its page agree on it.
list(TRANSFORM engine_folders APPEND "/*.[ch]" OUTPUT_VARIABLE patterns)
tandem_glob(digested ${patterns} "include/*.h")
tandem_glob(rapier_sources "src/physics/rapier/src/*.rs" "src/physics/rapier/Cargo.*")
set(generated "${PROJECT_BINARY_DIR}/generated")
add_custom_command(
    OUTPUT "${generated}/tandem_build.h"
    COMMAND "${CMAKE_COMMAND}" "-DFILES=${digested};${rapier_sources}" "-DVERSION=${PROJECT_VERSION}"
            "-DHEADER=${generated}/tandem_build.h" -P "${CMAKE_CURRENT_LIST_DIR}/write_build_header.cmake"
    DEPENDS ${digested} ${rapier_sources} "${CMAKE_CURRENT_LIST_DIR}/write_build_header.cmake"
    COMMENT "Digesting the engine's sources"
    VERBATIM)
add_custom_target(tandem_build_header DEPENDS "${generated}/tandem_build.h")

# Header-only libraries are linked into a folder of their own: the host's /usr/include would shadow wasi-libc.
set(header_libraries "${PROJECT_BINARY_DIR}/header-libraries")
file(MAKE_DIRECTORY "${header_libraries}")
find_path(TANDEM_XXHASH_INCLUDE_DIR xxhash.h PATHS /usr/include /usr/local/include REQUIRED)
file(CREATE_LINK "${TANDEM_XXHASH_INCLUDE_DIR}/xxhash.h" "${header_libraries}/xxhash.h" SYMBOLIC)

# What code inside the project needs to include the engine's private headers.
add_library(tandem_internal INTERFACE)
target_include_directories(tandem_internal INTERFACE include src "${generated}")
target_include_directories(tandem_internal SYSTEM INTERFACE "${header_libraries}")
target_compile_definitions(tandem_internal INTERFACE XXH_INLINE_ALL)

file(CONFIGURE OUTPUT "${generated}/empty.c" CONTENT "")
add_library(tandem_engine STATIC ${engine_sources} "${generated}/empty.c")
add_dependencies(tandem_engine tandem_build_header)
set_target_properties(tandem_engine PROPERTIES OUTPUT_NAME tandem)
target_include_directories(tandem_engine PUBLIC include)
tandem_hide_paths(tandem_engine)
target_link_libraries(tandem_engine PRIVATE "$<BUILD_INTERFACE:tandem_internal>" PUBLIC m)

set(rapier_archive "${CMAKE_ARCHIVE_OUTPUT_DIRECTORY}/libtandem_rapier.a")
add_custom_command(
    OUTPUT "${rapier_archive}"
    COMMAND "${PROJECT_SOURCE_DIR}/scripts/build-rapier" "$<IF:$<PLATFORM_ID:WASI>,wasm,native>" "${rapier_archive}"
    DEPENDS ${rapier_sources} "${PROJECT_SOURCE_DIR}/scripts/build-rapier"
    COMMENT "Building the Rapier adapter"
    USES_TERMINAL VERBATIM)
add_custom_target(tandem_rapier ALL DEPENDS "${rapier_archive}")
add_dependencies(tandem_engine tandem_rapier)
target_link_libraries(tandem_engine INTERFACE "${rapier_archive}" m)
