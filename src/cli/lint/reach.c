#include "cli/lint/reach.h"

#include <string.h>

// Listing a view, or keeping it in a table, does not run it.
static bool hands_to_page(const tdi_program *program, const tdi_use *use) {
    return use->kind == TDI_GIVEN_TO_PAGE ||
           (use->kind == TDI_NAMED && program->symbols.items[use->used].is_view);
}

static void spread_page(const tdi_program *program, tdi_reach *reach) {
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (const tdi_use *use = program->uses.items; use < program->uses.items + program->uses.count;
             use++) {
            if (!reach[use->used].by_page && (reach[use->user].by_page || hands_to_page(program, use))) {
                has_grown = reach[use->used].by_page = true;
            }
        }
    }
}

static void spread_simulation(const tdi_program *program, tdi_reach *reach) {
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t i = 0; i < program->uses.count; i++) {
            const tdi_use *use = &program->uses.items[i];
            if (reach[use->user].by_simulation && !reach[use->used].by_simulation &&
                !hands_to_page(program, use)) {
                has_grown = reach[use->used].by_simulation = true;
                reach[use->used].through = i;
            }
        }
    }
}

static void spread_draws(const tdi_program *program, tdi_reach *reach) {
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (const tdi_use *use = program->uses.items; use < program->uses.items + program->uses.count;
             use++) {
            if (use->kind == TDI_CALLED && reach[use->used].draws && !reach[use->user].draws) {
                has_grown = reach[use->user].draws = true;
            }
        }
    }
}

const tdi_reach *tdi_find_reach(tdi_program *program) {
    const tdi_symbol *symbols = program->symbols.items;
    tdi_reach *reach = tdi_arena_alloc(&program->arena, (program->symbols.count + 1) * sizeof *reach);
    if (!reach) {
        return NULL;
    }
    for (uint32_t i = 0; i < program->symbols.count; i++) {
        reach[i] = (tdi_reach){.by_simulation = symbols[i].is_entry,
                               .by_page = symbols[i].is_view,
                               .through = TDI_ABSENT,
                               .draws = strncmp(symbols[i].name, "td_random_", strlen("td_random_")) == 0};
    }
    spread_page(program, reach);
    // Systems and scenes go first, so that the way to a finding starts from one if it can.
    spread_simulation(program, reach);
    for (uint32_t i = 0; i < program->symbols.count; i++) {
        reach[i].by_simulation |= !reach[i].by_page;
    }
    spread_simulation(program, reach);
    spread_draws(program, reach);
    return reach;
}
