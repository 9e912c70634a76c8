# The street in a window of its own. It builds inside Tandem's tree, or alone against an installed Tandem.
cmake_minimum_required(VERSION 3.25)
project(StreetSdl LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL)
    find_package(Tandem REQUIRED)
    set(client Tandem::client)
else()
    set(client tandem_client)
endif()
find_package(SDL2 2.0.18 REQUIRED)

file(GLOB game CONFIGURE_DEPENDS ../street/src/*.c)
add_executable(street-sdl main.c paint.c scenery.c words.c ${game})
target_link_libraries(street-sdl PRIVATE ${client} SDL2::SDL2test SDL2::SDL2)
