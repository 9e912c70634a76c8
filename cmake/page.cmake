# The page and the engine's WebAssembly archives, for a build that `make` does not drive.
set(page_stamp "${PROJECT_BINARY_DIR}/share/tandem/.built")
tandem_glob(page_sources "page/*.ts" "page/*.css" "page/*.html" "page/*.svg")
add_custom_command(
    OUTPUT "${page_stamp}"
    COMMAND "${PROJECT_SOURCE_DIR}/scripts/build-page" "${PROJECT_BINARY_DIR}/share/tandem"
    COMMAND "${CMAKE_COMMAND}" -E touch "${page_stamp}"
    DEPENDS ${page_sources} "${PROJECT_SOURCE_DIR}/package-lock.json"
    COMMENT "Building the page"
    VERBATIM)
add_custom_target(tandem_page DEPENDS "${page_stamp}")

# A build has one compiler, so WebAssembly takes a second.
include(ExternalProject)
ExternalProject_Add(tandem_wasm
    SOURCE_DIR "${PROJECT_SOURCE_DIR}"
    BINARY_DIR "${PROJECT_BINARY_DIR}/wasm"
    CMAKE_ARGS
        "-DCMAKE_TOOLCHAIN_FILE=${PROJECT_SOURCE_DIR}/cmake/wasm32-wasi.cmake"
        "-DCMAKE_BUILD_TYPE=$<IF:$<CONFIG:Debug>,Debug,Release>"
        "-DCMAKE_C_FLAGS_DEBUG=-O0" # A game's module is stripped.
        "-DCMAKE_ARCHIVE_OUTPUT_DIRECTORY=${PROJECT_BINARY_DIR}/lib/wasm"
    BUILD_ALWAYS ON
    INSTALL_COMMAND "")

# The program's objects are in tandem_host, so only its link waits for these.
add_dependencies(tandem tandem_page tandem_wasm)
