// What the SDK lends a mod until the running handler returns.
#pragma once

#include "../bindings/server_mod.h"
#include "tandem/mod.h"

// Takes over a handle from the host.
td_handle tdi_lend_handle(wit_entity_own_handle_t handle);

// Forgets a handle that has gone back to the host.
void tdi_forget_handle(td_handle handle);

// Zeroed. Like the bindings, it traps when memory runs out.
void *tdi_lend_memory(size_t size);

// Takes over a string from the host.
const char *tdi_lend_text(server_mod_string_t *text);

void tdi_end_loans(void);
