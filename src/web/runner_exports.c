// The module's exports for tools/runner.mjs, which carries requests to a runner and its answers back.
// The linker is told to export them, and leaves them and all that they use out of the page's module.
#include "web/runner.h"

// A runner of the module's game, or NULL. The program has already built the same game, and reported any
// fault.
tdi_runner *runner_create(void) {
    const td_game *game = td_game_create(td_game_entry(), NULL);
    return game ? tdi_runner_create(game) : NULL;
}

// Room for a request, or NULL.
uint8_t *runner_reserve(uint32_t size) {
    return tdi_resize(&(td_allocator){0}, NULL, size);
}

// Answers a request and frees it. The answer starts with its length. NULL if memory ran out.
const uint8_t *runner_answer(tdi_runner *runner, uint8_t *request, uint32_t size) {
    td_bytes answer = tdi_runner_answer(runner, (td_bytes){request, size});
    tdi_free(&(td_allocator){0}, request);
    return answer.data;
}
