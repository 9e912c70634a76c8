# The .deb and the tarball.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_NAME tandem)
set(CPACK_PACKAGE_VENDOR "The Tandem authors")
set(CPACK_PACKAGE_CONTACT "The Tandem authors")
set(CPACK_PACKAGE_DESCRIPTION
    "A game's scenes, traits and systems are written once, in C. They run in an\nauthoritative room, as WebAssembly in each player's browser, and in tests.")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_FILE_NAME "tandem-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS ${CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS})
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# dpkg-shlibdeps finds what is linked. These two are loaded: libwebsockets' libuv loop, and PostgreSQL's client.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libwebsockets-evlib-uv, libpq5")
# Serving a game that is built needs none of these.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "gcc | c-compiler, libc6-dev, clang-19, lld-19, libclang-rt-19-dev-wasm32, wasi-libc, nodejs (>= 18.17), ca-certificates")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "chromium, cmake, pkg-config, libwebsockets-dev, libuv1-dev")

include(CPack)
