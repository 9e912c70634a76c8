# The layers that only run natively, and the `tandem` program.
find_package(PkgConfig REQUIRED)
pkg_check_modules(TANDEM_HOST REQUIRED IMPORTED_TARGET libcjson libwebsockets libuv libbrotlienc libsodium openssl zlib libzstd sqlite3)
find_library(TANDEM_JQ_LIBRARY jq REQUIRED)
pkg_check_modules(TANDEM_LIBPQ REQUIRED libpq) # Only its header: src/storage/libpq.c loads it when it is needed.

tandem_glob(host_sources "src/files/*.c" "src/room/*.c" "src/storage/*.c" "src/dev/*.c" "src/cli/*.c" "src/web/runner.c")
tandem_glob(mod_sources "src/mods/*.c")
list(FILTER mod_sources EXCLUDE REGEX "/src/mods/sandbox/")
list(APPEND host_sources ${mod_sources})
set(main "${PROJECT_SOURCE_DIR}/src/cli/main.c")
list(REMOVE_ITEM host_sources "${main}")
add_library(tandem_host STATIC ${host_sources} "${generated}/empty.c")
target_compile_definitions(tandem_host PUBLIC _GNU_SOURCE)
target_include_directories(tandem_host SYSTEM PUBLIC ${TANDEM_LIBPQ_INCLUDE_DIRS})
target_link_libraries(tandem_host PUBLIC tandem_internal tandem_engine PkgConfig::TANDEM_HOST "${TANDEM_JQ_LIBRARY}" ${CMAKE_DL_LIBS})

# A game's library leaves the public API undefined, so a program that loads one carries and exports all of it.
function(tandem_export_engine target)
    set_target_properties(${target} PROPERTIES LINK_LIBRARY_OVERRIDE_tandem_engine WHOLE_ARCHIVE)
    target_link_options(${target} PRIVATE LINKER:--export-dynamic-symbol=td_* LINKER:--gc-sections)
endfunction()

add_executable(tandem "${main}")
set_target_properties(tandem PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
target_link_libraries(tandem PRIVATE tandem_host)
tandem_export_engine(tandem)
tandem_hide_paths(tandem_host)
tandem_hide_paths(tandem)

# The program finds its headers, page and WebAssembly archives beside bin/. Every preset shares those of build/.
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)
cmake_path(GET PROJECT_BINARY_DIR PARENT_PATH parent)
if(TANDEM_PRESET AND parent STREQUAL "${PROJECT_SOURCE_DIR}/build")
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
    file(CREATE_LINK "${parent}/lib/wasm" "${PROJECT_BINARY_DIR}/lib/wasm" SYMBOLIC)
    file(CREATE_LINK "${parent}/share" "${PROJECT_BINARY_DIR}/share" SYMBOLIC)
    file(MAKE_DIRECTORY "${parent}/share")
endif()
foreach(script runner screenshot chromium)
    configure_file(tools/${script}.mjs share/tandem/tools/${script}.mjs COPYONLY)
endforeach()
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/templates" "${PROJECT_BINARY_DIR}/share/tandem/templates" SYMBOLIC)
