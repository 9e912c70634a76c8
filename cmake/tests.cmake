# One cmocka program for each tests/LAYER/test_NAME.c, and one game library for each tests/games/NAME/.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(games_dir "${PROJECT_BINARY_DIR}/tests/games")

add_library(test_settings INTERFACE)
target_include_directories(test_settings INTERFACE tests)
target_compile_definitions(test_settings INTERFACE
    _GNU_SOURCE "TEST_GAMES_DIR=\"${games_dir}\"" "TEST_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
target_link_libraries(test_settings INTERFACE tandem_internal tandem_engine PkgConfig::CMOCKA ${CMAKE_DL_LIBS})

tandem_glob(support_sources "tests/support/*.c")
add_library(test_support STATIC ${support_sources} "${generated}/empty.c")
target_link_libraries(test_support PUBLIC test_settings)

add_custom_target(test_games)
tandem_glob(game_sources "tests/games/*.c")
foreach(source IN LISTS game_sources)
    string(REGEX REPLACE ".*/tests/games/([^/]+)/.*" "\\1" game "${source}")
    if(NOT TARGET game_${game})
        add_library(game_${game} MODULE)
        set_target_properties(game_${game} PROPERTIES
            PREFIX "" OUTPUT_NAME ${game} LIBRARY_OUTPUT_DIRECTORY "${games_dir}")
        target_include_directories(game_${game} PRIVATE include)
        add_dependencies(test_games game_${game})
    endif()
    target_sources(game_${game} PRIVATE "${source}")
endforeach()

# The program builds the examples, the templates, the page's test games and mods. Here they meet the project's warnings and linter.
tandem_glob(example_sources "examples/*.c" "templates/*.c" "tests/e2e/*.c" "tests/install/*.c"
    "sdk/c/*.c" "tests/mods/guests/*.c" "bench/mods/*.c")
list(FILTER example_sources EXCLUDE REGEX "/\\.tandem/")
add_library(examples OBJECT ${example_sources} "${generated}/empty.c")
target_include_directories(examples PRIVATE include sdk/c)
set_source_files_properties(tests/e2e/workshop/src/game.c PROPERTIES
    INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/examples/street/src")

tandem_glob(test_sources "tests/test_*.c")
foreach(source IN LISTS test_sources)
    cmake_path(GET source STEM name)
    string(REGEX REPLACE ".*/tests/([^/]+)/.*" "\\1" layer "${source}")
    if(TARGET ${name})
        set(name ${name}_${layer})
    endif()
    add_executable(${name} "${source}")
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    target_link_libraries(${name} PRIVATE test_support)
    if(layer STREQUAL "client")
        target_link_libraries(${name} PRIVATE tandem_client)
    endif()
    if(layer MATCHES "^(files|mods|storage|room|client|dev|cli)$")
        target_link_libraries(${name} PRIVATE tandem_host)
    endif()
    if(layer STREQUAL "mods")
        add_dependencies(${name} mods)
    endif()
    tandem_export_engine(${name})
    add_dependencies(${name} test_games)
    add_test(NAME ${layer}/${name} COMMAND ${name})
endforeach()

# The test of threads, with ThreadSanitizer in only the code that they share, and the rest from the release build.
if(CMAKE_C_FLAGS MATCHES "sanitize=thread")
    target_sources(tandem PRIVATE tests/room/fortified_open.c)
    tandem_glob(shared_sources "src/room/*.c" "src/storage/*.c" "src/saves/keeper.c" "src/saves/vault.c"
        "src/base/bytes.c" "src/base/map.c" "src/cli/service.c")
    add_executable(test_threads_quick EXCLUDE_FROM_ALL tests/storage/test_threads.c tests/support/play.c ${shared_sources})
    set_target_properties(test_threads_quick PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    target_include_directories(test_threads_quick PRIVATE tests)
    target_include_directories(test_threads_quick SYSTEM PRIVATE ${TANDEM_LIBPQ_INCLUDE_DIRS})
    target_compile_definitions(test_threads_quick PRIVATE _GNU_SOURCE)
    set(release "${PROJECT_SOURCE_DIR}/build/lib/libtandem")
    target_link_libraries(test_threads_quick PRIVATE "${release}_host.a" "${release}.a" "${release}_rapier.a"
        tandem_internal PkgConfig::TANDEM_HOST PkgConfig::CMOCKA m)
endif()

foreach(call edit moved summary pose each_near between)
    target_link_options(test_idle_cost PRIVATE LINKER:--wrap=tdi_rapier_${call})
endforeach()

add_subdirectory(tests/fuzz)
