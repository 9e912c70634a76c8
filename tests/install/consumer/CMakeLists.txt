# A project that uses Tandem: installed, or with TANDEM_URL fetched. GAME is the folder of a game as `tandem create` makes it.
cmake_minimum_required(VERSION 3.25)
project(Consumer C CXX)
enable_testing()

if(TANDEM_URL)
    include(FetchContent)
    FetchContent_Declare(Tandem GIT_REPOSITORY "${TANDEM_URL}" GIT_TAG main)
    FetchContent_MakeAvailable(Tandem)
else()
    find_package(Tandem 0.1 REQUIRED COMPONENTS program client)
endif()
file(GENERATE OUTPUT program.txt CONTENT "$<TARGET_FILE:Tandem::program>")

add_executable(embed embed.c pile.c)
target_link_libraries(embed PRIVATE Tandem::tandem)

add_executable(embed_cpp embed.cpp pile.c)
target_compile_features(embed_cpp PRIVATE cxx_std_20)
target_link_libraries(embed_cpp PRIVATE Tandem::tandem)

tandem_add_game(my_game FOLDER "${GAME}")
add_executable(load load.c)
set_target_properties(load PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(load PRIVATE Tandem::tandem ${CMAKE_DL_LIBS})

file(GLOB game_sources "${GAME}/src/*.c")
add_executable(join join.c ${game_sources})
target_link_libraries(join PRIVATE Tandem::client)
