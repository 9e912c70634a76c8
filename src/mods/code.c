#include "mods/code.h"

#include "files/document.h"
#include "mods/verbs.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MOST_MANIFEST_MIB = 1, MOST_COMPONENT_MIB = 32 };

const tdi_sandbox *tdi_sandbox_open(const char *library, td_error *error) {
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    const tdi_sandbox *sandbox = handle ? dlsym(handle, "td_sandbox_") : NULL;
    if (!sandbox) {
        td_fail(error, TD_IO_FAILED, "cannot load the mods' sandbox: %.400s", dlerror());
    }
    return sandbox;
}

bool tdi_check_mod_folder(const char *folder, td_error *error) {
    struct stat about;
    return stat(tdi_path_in(folder, TDI_MOD_MANIFEST).text, &about) == 0 ||
           td_fail(error, TD_BAD_DATA,
                   "there is no " TDI_MOD_MANIFEST
                   " in '%.300s'; name a mod's folder, as `tandem add mod` makes",
                   folder);
}

static bool read_files(tdi_mod_code *code, const char *folder, tdi_writer *wasm, td_error *error) {
    tdi_path path = tdi_path_in(folder, TDI_MOD_COMPONENT);
    code->manifest_path = tdi_path_in(folder, TDI_MOD_MANIFEST);
    if (!tdi_check_mod_folder(folder, error) ||
        !tdi_check_file(code->manifest_path.text, MOST_MANIFEST_MIB * TDI_MIB, NULL, error) ||
        !(code->manifest = tdi_document_read(code->manifest_path.text, error))) {
        return false;
    }
    struct stat about;
    if (stat(path.text, &about) != 0) {
        return td_fail(error, TD_BAD_DATA,
                       "there is no " TDI_MOD_COMPONENT
                       " in '%.300s'; `tandem build --mod DIR` makes it from src/",
                       folder);
    }
    return tdi_check_file(path.text, MOST_COMPONENT_MIB * TDI_MIB, NULL, error) &&
           tdi_read_file(path.text, MOST_COMPONENT_MIB * TDI_MIB, wasm, error);
}

tdi_mod_code *tdi_mod_code_load(const tdi_sandbox *sandbox, const char *folder, td_error *error) {
    tdi_mod_code *code = calloc(1, sizeof *code);
    if (!code) {
        tdi_out_of_memory(error);
        return NULL;
    }
    code->sandbox = sandbox;
    tdi_writer wasm = {.allocator = &tdi_heap};
    if (read_files(code, folder, &wasm, error)) {
        code->component = sandbox->compile(tdi_written(&wasm), &tdi_mod_imports, &code->fault);
    } else {
        tdi_mod_code_free(code);
        code = NULL;
    }
    tdi_writer_free(&wasm);
    return code;
}

void tdi_mod_code_free(tdi_mod_code *code) {
    if (code) {
        code->sandbox->free_component(code->component);
        cJSON_Delete(code->manifest);
        free(code);
    }
}
