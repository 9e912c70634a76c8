# Every build folder can make this program, so that golden.test.mjs can compare them.
add_executable(golden golden.c columns.c)
set_source_files_properties(columns.c PROPERTIES COMPILE_OPTIONS -ftree-vectorize)
target_link_libraries(golden PRIVATE tandem_engine tandem_internal)
if(WASI)
    # Records live on the stack, and the default is 64 KiB.
    target_link_options(golden PRIVATE LINKER:-z,stack-size=1048576)
endif()
