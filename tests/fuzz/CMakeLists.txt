# The fuzzers, as one program, and the game that they share with two tests. docs/robustness.md has the long runs.
add_library(fairground STATIC fairground.c folder.c)
target_link_libraries(fairground PUBLIC test_support tandem_host)

target_link_libraries(test_out_of_memory PRIVATE fairground)
target_link_libraries(test_forged_values PRIVATE fairground)

# libFuzzer comes with clang.
if(CMAKE_C_COMPILER_ID STREQUAL "Clang")
    tandem_glob(sources "tests/fuzz/*.c")
    list(FILTER sources EXCLUDE REGEX "/(fairground|folder|test_[a-z_]*)\\.c$")
    add_executable(fuzzer ${sources})
    set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    # The harness would only add noise to the coverage. In a preset that has none, libFuzzer still needs some.
    target_compile_options(fuzzer PRIVATE -fno-sanitize=fuzzer-no-link)
    target_compile_options(fairground PRIVATE -fsanitize=fuzzer-no-link)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzzer PRIVATE fairground)
    foreach(target room client replay save scene map manifest rest)
        add_test(NAME fuzz/${target} COMMAND fuzzer --target=${target} -seed=1 -runs=30 -max_len=131072 -mutate_depth=1)
    endforeach()
endif()
