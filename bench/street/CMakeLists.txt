# Row S3 is this program as WebAssembly, with the page's archives. The native one is for profilers.
tandem_glob(street_sources "examples/street/src/*.c")
add_executable(bench_rollback rollback.c ${street_sources})
set_target_properties(bench_rollback PROPERTIES OUTPUT_NAME rollback)
target_compile_definitions(bench_rollback PRIVATE _GNU_SOURCE)
target_link_libraries(bench_rollback PRIVATE tandem_engine tandem_internal)
if(WASI)
    target_link_options(bench_rollback PRIVATE LINKER:-z,stack-size=1048576)
endif()
