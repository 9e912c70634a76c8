#include "saves/keeper.h"

#include "base/error.h"
#include "base/hash.h"
#include "saves/save.h"
#include "saves/strays.h"
#include "schema/record.h"
#include "step/commands.h"
#include "step/runtime.h"

#include <stdio.h>
#include <tandem/player.h>
#include <tandem/scene.h>

#define THE_ROOM 0

// A save that is live here.
typedef struct holding {
    uint32_t player; // Or THE_ROOM.
    tdi_slot *slot;
    bool is_loaded; // The commands that carry it have been applied.
    bool is_stale;  // It is to be written, whatever the stamps say.
    bool is_changed;
    tdi_writer next;
} holding;

struct tdi_keeper {
    tdi_keeper_def def;
    TDI_ARRAY(holding) holdings; // The room's is the first.
    tdi_grove grove;
    tdi_props_list traits;
    uint64_t saved_at; // By the world's clock.
    uint32_t steps;
    // A save was let go unwritten or cannot be read, so writing the others would split a step.
    bool is_halted;
    uint64_t last_report; // A hash of its key and its message.
};

static const td_allocator *allocator_of(const tdi_keeper *keeper) {
    return &keeper->def.vault->allocator;
}

static void report(tdi_keeper *keeper, const char *key, const td_error *error) {
    uint64_t hash = tdi_hash_text(error->message, tdi_hash_text(key, 0));
    if (keeper->def.report && hash != keeper->last_report) {
        keeper->def.report(keeper->def.context, key, error);
    }
    keeper->last_report = hash;
}

tdi_keeper *tdi_keeper_create(const tdi_keeper_def *def, td_error *error) {
    tdi_keeper *keeper = tdi_alloc(&def->vault->allocator, sizeof *keeper);
    if (!keeper) {
        tdi_out_of_memory(error);
        return NULL;
    }
    *keeper = (tdi_keeper){.def = *def, .grove = tdi_grove_of(&def->vault->allocator)};
    return keeper;
}

static void release(tdi_vault *vault, tdi_slot *slot) {
    tdi_vault_lock(vault);
    slot->holder = NULL;
    slot->is_recalled = false;
    tdi_vault_wake(vault);
    tdi_vault_unlock(vault);
}

static void let_go(tdi_keeper *keeper, holding *held) {
    release(keeper->def.vault, held->slot);
    tdi_writer_free(&held->next);
    *held = keeper->holdings.items[--keeper->holdings.count];
}

void tdi_keeper_destroy(tdi_keeper *keeper) {
    if (!keeper) {
        return;
    }
    while (keeper->holdings.count) {
        let_go(keeper, keeper->holdings.items);
    }
    TDI_FREE_ARRAY(allocator_of(keeper), &keeper->holdings);
    TDI_FREE_ARRAY(allocator_of(keeper), &keeper->traits);
    tdi_grove_free(&keeper->grove);
    tdi_free(allocator_of(keeper), keeper);
}

// ---- Loading

static bool read_slot(tdi_keeper *keeper, const tdi_slot *slot, td_error *error) {
    tdi_grove_clear(&keeper->grove);
    keeper->traits.count = 0;
    return slot->state == TDI_SLOT_READY
               ? tdi_save_read(&keeper->grove, tdi_runtime_of(keeper->def.world)->game,
                               tdi_written(&slot->save), &keeper->traits, error)
               : td_fail(error, TD_IO_FAILED, "the server cannot read its saves");
}

static bool submit(tdi_keeper *keeper, uint32_t player, const td_props *known, uint32_t count) {
    td_world *world = keeper->def.world;
    tdi_props_list *traits = &keeper->traits;
    for (uint32_t i = 0; i < count; i++) {
        if (!TDI_PUSH(allocator_of(keeper), traits, known[i])) {
            return false;
        }
    }
    return player == THE_ROOM ? tdi_submit_saved(world, TD_ROOT, traits->items, traits->count)
                              : td_submit_join(world, player, traits->items, traits->count);
}

// The player of one save that has been recalled, or THE_ROOM if none has.
static uint32_t take_recall(const tdi_keeper *keeper) {
    uint32_t player = THE_ROOM;
    tdi_vault_lock(keeper->def.vault);
    for (uint32_t i = 1; i < keeper->holdings.count && player == THE_ROOM; i++) {
        const holding *held = &keeper->holdings.items[i];
        player = held->slot->is_recalled ? held->player : THE_ROOM;
        held->slot->is_recalled = false;
    }
    tdi_vault_unlock(keeper->def.vault);
    return player;
}

void tdi_keeper_yield(tdi_keeper *keeper) {
    for (uint32_t player; keeper && (player = take_recall(keeper)) != THE_ROOM;) {
        keeper->def.evict(keeper->def.context, player);
    }
}

void tdi_recall_save(tdi_slot *slot) {
    if (slot->holder) {
        slot->is_recalled = true;
        slot->holder->def.recall(slot->holder->def.context);
    }
}

// A room on this thread lets go at once.
static void recall(const tdi_keeper *keeper, const char *key) {
    tdi_vault_lock(keeper->def.vault);
    tdi_slot *slot = tdi_vault_slot(keeper->def.vault, key);
    tdi_keeper *holder = slot ? slot->holder : NULL;
    bool is_near = holder && holder->def.thread == keeper->def.thread;
    if (is_near) {
        slot->is_recalled = true;
    } else if (holder) {
        tdi_recall_save(slot);
    }
    tdi_vault_unlock(keeper->def.vault);
    tdi_keeper_yield(is_near ? holder : NULL);
}

static tdi_outcome hold(tdi_keeper *keeper, uint32_t player, const char *key, tdi_slot **held,
                        td_error *error) {
    tdi_outcome outcome = TDI_FAILED;
    tdi_vault_lock(keeper->def.vault);
    tdi_slot *slot = tdi_vault_slot(keeper->def.vault, key);
    const tdi_keeper *holder = slot ? slot->holder : NULL;
    if (!slot) {
        tdi_out_of_memory(error);
    } else if (slot->state == TDI_SLOT_WANTED ||
               (holder && player != THE_ROOM && holder->def.thread != keeper->def.thread)) {
        outcome = TDI_NOT_YET;
    } else if (holder) {
        td_fail(error, TD_BAD_CALL, "it is in use, by a room of the same name");
    } else {
        slot->holder = keeper;
        *held = slot;
        outcome = TDI_DONE;
    }
    tdi_vault_unlock(keeper->def.vault);
    return outcome;
}

static tdi_outcome load(tdi_keeper *keeper, uint32_t player, const char *key, const td_props *known,
                        uint32_t count, td_error *error) {
    if (player != THE_ROOM) {
        recall(keeper, key);
    }
    td_error cause;
    tdi_slot *slot = NULL;
    if (hold(keeper, player, key, &slot, &cause) == TDI_NOT_YET) {
        return TDI_NOT_YET;
    }
    if (slot &&
        (TDI_RESERVE(allocator_of(keeper), &keeper->holdings, keeper->holdings.count + 1) ||
         tdi_out_of_memory(&cause)) &&
        read_slot(keeper, slot, &cause) &&
        (submit(keeper, player, known, count) || tdi_out_of_memory(&cause))) {
        keeper->holdings.items[keeper->holdings.count++] =
            (holding){player, slot, .next.allocator = allocator_of(keeper)};
        return TDI_DONE;
    }
    if (slot) {
        release(keeper->def.vault, slot);
    }
    report(keeper, key, &cause);
    td_fail(error, cause.status, "%s save was not opened: %.400s", player == THE_ROOM ? "the room's" : "your",
            cause.message);
    return TDI_FAILED;
}

tdi_outcome tdi_keeper_open(tdi_keeper *keeper, td_error *error) {
    if (!keeper || keeper->holdings.count) {
        return TDI_DONE;
    }
    char key[TDI_MAX_SAVE_KEY + 1];
    (void)snprintf(key, sizeof key, TDI_ROOM_KEY "%s", keeper->def.room);
    return load(keeper, THE_ROOM, key, NULL, 0, error);
}

tdi_outcome tdi_keeper_seat(tdi_keeper *keeper, td_world *world, uint32_t player, const char *key,
                            const td_props *known, uint32_t count, td_error *error) {
    tdi_outcome outcome = tdi_keeper_open(keeper, error);
    if (outcome != TDI_DONE) {
        return outcome;
    }
    if (keeper && keeper->is_halted) {
        td_fail(error, TD_BAD_CALL, "this room has stopped saving, so it takes no more players");
        return TDI_FAILED;
    }
    if (keeper && *key) {
        return load(keeper, player, key, known, count, error);
    }
    return td_submit_join(world, player, known, count) || tdi_out_of_memory(error) ? TDI_DONE : TDI_FAILED;
}

// ---- Saving

static td_entity entity_of(td_world *world, const holding *held) {
    return held->player == THE_ROOM ? TD_ROOT : td_seat(world, held->player);
}

static bool may_have_changed(const tdi_keeper *keeper, td_entity entity) {
    const td_world *world = keeper->def.world;
    for (uint32_t id = 0; id < world->schema->traits.count; id++) {
        const tdi_store *store =
            world->schema->traits.items[id].flags & TD_TRAIT_SAVED ? world->stores[id] : NULL;
        const tdi_block *block = store ? tdi_block_at(store, entity.index) : NULL;
        if (block && block->stamp > keeper->saved_at) {
            return true;
        }
    }
    return false;
}

static bool draft(tdi_keeper *keeper, holding *held) {
    td_world *world = keeper->def.world;
    td_entity entity = entity_of(world, held);
    td_bytes earlier = tdi_written(&held->slot->save);
    held->is_changed = false;
    if (!held->is_loaded || td_is_none(entity) || !(held->is_stale || may_have_changed(keeper, entity))) {
        return true;
    }
    td_error error;
    tdi_grove_clear(&keeper->grove);
    if (!tdi_save_write(&keeper->grove, world, entity, earlier, &held->next, &error)) {
        report(keeper, held->slot->key, &error);
        return false;
    }
    held->is_changed = !tdi_is_same_bytes(earlier, tdi_written(&held->next));
    return true;
}

// Every save is drafted before any is put in the vault, which cannot fail. They go in under one lock, so
// the clerk finds all of them or none.
static bool save_all(tdi_keeper *keeper) {
    keeper->steps = 0;
    for (uint32_t i = 0; i < keeper->holdings.count; i++) {
        if (keeper->is_halted || !draft(keeper, &keeper->holdings.items[i])) {
            return false;
        }
    }
    keeper->saved_at = tdi_look(keeper->def.world);
    tdi_vault_lock(keeper->def.vault);
    for (uint32_t i = 0; i < keeper->holdings.count; i++) {
        holding *held = &keeper->holdings.items[i];
        held->is_stale = false;
        if (held->is_changed) {
            tdi_writer earlier = held->slot->save;
            held->slot->save = held->next;
            held->next = earlier;
            held->slot->revision++;
            tdi_vault_wake(keeper->def.vault);
        }
    }
    tdi_vault_unlock(keeper->def.vault);
    return true;
}

void tdi_keeper_save(tdi_keeper *keeper) {
    if (keeper) {
        save_all(keeper);
    }
}

void tdi_keeper_halt(tdi_keeper *keeper) {
    if (keeper) {
        keeper->is_halted = true;
    }
}

void tdi_keeper_unseat(tdi_keeper *keeper, uint32_t player) {
    for (uint32_t i = 1; keeper && i < keeper->holdings.count; i++) {
        if (keeper->holdings.items[i].player == player) {
            keeper->is_halted |= !save_all(keeper);
            let_go(keeper, &keeper->holdings.items[i]);
            return;
        }
    }
}

void tdi_keeper_note_step(tdi_keeper *keeper) {
    if (!keeper) {
        return;
    }
    tdi_look_for_strays(keeper->def.world);
    for (uint32_t i = 0; i < keeper->holdings.count; i++) {
        keeper->holdings.items[i].is_loaded = true;
    }
    if (++keeper->steps >= keeper->def.steps_between_saves) {
        save_all(keeper);
    }
}

// ---- Moving

// A reload carries values over by name alone, and knows nothing of migrations or of what only the save holds.
static void submit_differences(tdi_keeper *keeper, td_entity entity) {
    td_world *world = keeper->def.world;
    for (uint32_t i = 0; i < keeper->traits.count; i++) {
        td_props saved = keeper->traits.items[i];
        TDI_RECORD(record, saved.trait);
        if (!td_get(world, entity, saved.trait, record) ||
            tdi_tree_first_loss(tdi_tree_of(&keeper->grove, saved.trait, record),
                                tdi_tree_of(&keeper->grove, saved.trait, saved.record))) {
            tdi_submit_saved(world, entity, &saved, 1);
        }
    }
}

void tdi_keeper_move(tdi_keeper *keeper, td_world *world) {
    if (!keeper) {
        return;
    }
    bool is_reload = world != keeper->def.world;
    if (is_reload && !keeper->is_halted) {
        save_all(keeper);
    }
    keeper->def.world = world;
    keeper->is_halted &= !is_reload;
    for (uint32_t i = 0; i < keeper->holdings.count; i++) {
        holding *held = &keeper->holdings.items[i];
        td_entity entity = entity_of(world, held);
        td_error error;
        held->is_loaded = false;
        held->is_stale = true;
        if (!read_slot(keeper, held->slot, &error)) {
            keeper->is_halted = true;
            tdi_error_append(&error, "; the room saves nothing until a build can read it");
            report(keeper, held->slot->key, &error);
        } else if (td_is_none(entity)) {
            size_t length = strlen(TDI_IDENTITY_KEY);
            const char *key = held->slot->key;
            const char *id = strncmp(key, TDI_IDENTITY_KEY, length) == 0 ? key + length : NULL;
            submit(keeper, held->player, (td_props[]){TD_PROPS(td_identity, .id = id)}, id != NULL);
        } else if (is_reload || td_world_step_number(world) == 0) {
            submit_differences(keeper, entity);
        }
    }
}
