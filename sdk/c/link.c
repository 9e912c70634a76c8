// What the linker would otherwise look for outside the mod.
#include <errno.h>
#include <stdint.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the names are wit-bindgen's and wasi-libc's

// The bindings ask for an object that holds the world's types. The linker reads those from the WIT.
void __component_type_object_force_link_server_mod(void) {
}

// Formatting text brings in the C library's streams, and with them three calls to WASI. A mod has no files,
// so these fail: print with td_mod_log.
int32_t __imported_wasi_snapshot_preview1_fd_write(int32_t file, int32_t parts, int32_t count,
                                                   int32_t written) {
    (void)file, (void)parts, (void)count, (void)written;
    return EBADF;
}

int32_t __imported_wasi_snapshot_preview1_fd_seek(int32_t file, int64_t offset, int32_t from,
                                                  int32_t reached) {
    (void)file, (void)offset, (void)from, (void)reached;
    return EBADF;
}

int32_t __imported_wasi_snapshot_preview1_fd_close(int32_t file) {
    (void)file;
    return EBADF;
}

// NOLINTEND(bugprone-reserved-identifier)
