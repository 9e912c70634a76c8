# Toolchain file for the page's build: clang with wasi-libc.
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
set(CMAKE_SYSTEM_NAME WASI)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang-19)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
# These are meant for the host.
unset(ENV{CFLAGS})
unset(ENV{LDFLAGS})
set(CMAKE_C_FLAGS_INIT -msimd128)
# Linking above -O0, clang runs whichever wasm-opt is on the path. Given --no-wasm-opt, clang 19 links nothing.
set(CMAKE_EXE_LINKER_FLAGS_INIT -O0)
