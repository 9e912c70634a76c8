# libtandem_client.a: tandem/client.h, for a program with its own renderer. It takes only the sockets from the
# server's layers, so such a program needs no library but libwebsockets and libuv.
find_package(PkgConfig REQUIRED)
pkg_check_modules(TANDEM_SOCKETS REQUIRED IMPORTED_TARGET libwebsockets libuv)
tandem_glob(client_sources "src/client/*.c")
add_library(tandem_client STATIC ${client_sources}
    src/files/disk.c src/room/dialer.c src/room/lws.c src/room/room_name.c src/room/socket.c)
target_compile_definitions(tandem_client PRIVATE _GNU_SOURCE)
target_link_libraries(tandem_client PUBLIC tandem_engine PRIVATE "$<BUILD_INTERFACE:tandem_internal>" PkgConfig::TANDEM_SOCKETS)

# The target `street-sdl`, for `make run-native` and its test. Nothing else needs SDL.
if(TANDEM_PRESET)
    find_package(SDL2 QUIET)
    if(SDL2_FOUND)
        add_subdirectory(examples/street-sdl EXCLUDE_FROM_ALL)
    endif()
endif()
