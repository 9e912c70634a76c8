#include "cli/library.h"

#include <dlfcn.h>
#include <string.h>

typedef const td_game_def *entry_fn(void);

bool tdi_library_open(tdi_library *library, const char *path, td_error *error) {
    *library = (tdi_library){.handle = dlopen(path, RTLD_NOW | RTLD_LOCAL)};
    if (!library->handle) {
        const char *cause = dlerror();
        const char *missing = strstr(cause, "undefined symbol");
        return td_fail(error, TD_BAD_DEFINITION, "cannot load the game: %s%s", missing ? missing : cause,
                       missing ? "; the code uses it, and no .c file under src/ defines it" : "");
    }
    entry_fn *entry = (entry_fn *)dlsym(library->handle, "td_game_entry");
    if (entry) {
        library->game = td_game_create(entry(), error);
    } else {
        td_fail(error, TD_BAD_DEFINITION, "the game has no TD_GAME block to list its plugins and scenes");
    }
    if (!library->game) {
        tdi_library_close(library);
    }
    return library->game != NULL;
}

void tdi_library_close(tdi_library *library) {
    if (library->game) {
        td_game_destroy(library->game);
    }
    if (library->handle) {
        dlclose(library->handle);
    }
    *library = (tdi_library){0};
}
