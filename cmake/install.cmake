# What `cmake --install` and the packages hold. docs/install.md shows the tree.
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(staged "${PROJECT_BINARY_DIR}/package-files")

# The program keeps the tree that it has in a build folder, under a folder of its own. With the prefix's include/ it would
# offer all of /usr/include to the WebAssembly compiler, ahead of wasi-libc.
set(home lib/tandem)
install(TARGETS tandem EXPORT Tandem RUNTIME DESTINATION ${home}/bin)
install(TARGETS tandem_sandbox LIBRARY DESTINATION ${home}/lib/mods)
install(PROGRAMS "${mods_dir}/wasm-component-ld" DESTINATION ${home}/lib/mods)
install(FILES "${PROJECT_BINARY_DIR}/lib/wasm/libtandem.a" "${PROJECT_BINARY_DIR}/lib/wasm/libtandem_rapier.a"
    DESTINATION ${home}/lib/wasm)
install(DIRECTORY include DESTINATION ${home})
set(built "${PROJECT_BINARY_DIR}/share/tandem")
install(DIRECTORY templates sdk wit "${built}/page" "${built}/devtools" "${built}/tools"
    DESTINATION ${home}/share/tandem PATTERN ".*" EXCLUDE)

foreach(folder bin include)
    if(NOT IS_SYMLINK "${staged}/${folder}/tandem")
        file(MAKE_DIRECTORY "${staged}/${folder}")
        file(CREATE_LINK "../${home}/${folder}/tandem" "${staged}/${folder}/tandem" SYMBOLIC)
    endif()
    install(FILES "${staged}/${folder}/tandem" DESTINATION ${folder})
endforeach()

# ---- For other projects

install(FILES ${sealed_archives} DESTINATION lib)
install(TARGETS tandem_public_headers tandem_public_tandem tandem_public_client EXPORT Tandem)
foreach(name tandem tandem-client)
    configure_file(cmake/package/${name}.pc.in "${staged}/pkgconfig/${name}.pc" @ONLY)
endforeach()
install(DIRECTORY "${staged}/pkgconfig" DESTINATION lib)

include(CMakePackageConfigHelpers)
write_basic_package_version_file("${staged}/TandemConfigVersion.cmake" COMPATIBILITY SameMajorVersion)
install(EXPORT Tandem NAMESPACE Tandem:: FILE TandemTargets.cmake DESTINATION lib/cmake/Tandem)
install(FILES cmake/package/TandemConfig.cmake cmake/package/TandemGame.cmake "${staged}/TandemConfigVersion.cmake"
    DESTINATION lib/cmake/Tandem)

# ---- The manual and the licences, which stay out of share/doc because slim systems drop that

install(FILES README.md LICENSE DESTINATION share/doc/tandem)
install(FILES LICENSE DESTINATION share/doc/tandem RENAME copyright)
install(DIRECTORY docs DESTINATION share/doc/tandem)

tandem_glob(notice_sources "tools/notices.*")
add_custom_command(
    OUTPUT "${staged}/licenses/NOTICES"
    COMMAND "${PROJECT_SOURCE_DIR}/scripts/write-notices" "${staged}/licenses" "${header_libraries}/xxhash.h"
    DEPENDS ${notice_sources} "${PROJECT_SOURCE_DIR}/scripts/write-notices" "${PROJECT_SOURCE_DIR}/package-lock.json"
            "${rapier_archive}" "${wasmtime}"
    COMMENT "Gathering the notices of bundled code"
    VERBATIM)
install(FILES LICENSE DESTINATION share/licenses/tandem)
install(DIRECTORY "${staged}/licenses/" DESTINATION share/licenses/tandem)

# All that is installed. A preset leaves it out of the default target, as it does mods.
add_custom_target(tandem_installables ALL DEPENDS "${staged}/licenses/NOTICES")
add_dependencies(tandem_installables tandem tandem_sandbox tandem_sealed)
set_target_properties(tandem_installables PROPERTIES EXCLUDE_FROM_ALL ${TANDEM_PRESET})
