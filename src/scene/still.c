#include "scene/still.h"

#include "schema/record.h"
#include "step/runtime.h"

void tdi_put_still_head(tdi_writer *message, td_bytes content) {
    tdi_put_bytes(message, content);
}

static bool make_world(tdi_still *still, td_bytes content, td_error *error) {
    tdi_writer_clear(&still->content);
    tdi_put(&still->content, content.data, content.size);
    if (still->content.failed) {
        return tdi_out_of_memory(error);
    }
    still->world = td_world_create(TD_WORLD_DEF(.game = still->game, .content = tdi_written(&still->content),
                                                .role = TD_ROLE_CLIENT, .local_player = still->player),
                                   error);
    return still->world != NULL;
}

static td_entity entity_at(const td_world *world, uint32_t slot) {
    const tdi_entities *entities = &world->entities[TDI_SHARED_ZONE];
    return slot < entities->slot_count && entities->generations[slot] & 1 ? tdi_entity_at(world, slot)
                                                                          : TD_NONE;
}

static void copy_entity(td_world *to, td_world *from, td_entity entity) {
    for (uint32_t id = 0; id < from->schema->traits.count; id++) {
        const tdi_trait *trait = &from->schema->traits.items[id];
        if (!tdi_is_hashed(trait) || (trait->flags & TD_TRAIT_SERVER_ONLY) ||
            !(from->stores[id] || to->stores[id])) {
            continue;
        }
        TDI_RECORD(record, trait->declared);
        if (td_get(from, entity, trait->declared, record)) {
            td_put(to, entity, trait->declared, record);
        } else {
            td_remove(to, entity, trait->declared);
        }
    }
}

static void copy_world(td_world *to, td_world *from) {
    for (uint32_t slot = 0;
         slot < from->entities[TDI_SHARED_ZONE].slot_count || slot < to->entities[TDI_SHARED_ZONE].slot_count;
         slot++) {
        td_entity wanted = entity_at(from, slot), held = entity_at(to, slot);
        if (td_is_none(wanted)) {
            td_destroy(to, held);
        } else if (td_same(wanted, held) || tdi_spawn_as(to, wanted) || tdi_world_out_of_memory(to)) {
            copy_entity(to, from, wanted);
        }
    }
}

// Both systems have had their say in the image already.
static void decorate(td_world *world, int64_t step) {
    tdi_runtime *runtime = tdi_runtime_of(world);
    const td_game *game = runtime->game;
    runtime->number = step - 1;
    tdi_commit(world);
    for (uint32_t stage = 0; stage < tdi_stage_count(game); stage++) {
        if (stage == 0 || stage > game->systems.count ||
            game->systems.items[stage - 1].def.side == TD_CLIENT) {
            tdi_run_stage(world, stage);
        }
    }
}

bool tdi_still_show(tdi_still *still, td_bytes message, td_error *error) {
    tdi_cursor cursor = tdi_cursor_over(message);
    td_bytes content = tdi_take_bytes(&cursor);
    if (cursor.failed) {
        return td_fail(error, TD_BAD_DATA, "the room sent a still that this page cannot read");
    }
    td_world *room = tdi_world_mirror(still->game, (td_bytes){cursor.at, cursor.left}, error);
    bool ok = room && (still->world || make_world(still, content, error));
    if (ok) {
        copy_world(still->world, room);
        decorate(still->world, td_world_step_number(room));
    }
    td_world_destroy(room);
    return ok && td_world_check(still->world, error);
}

void tdi_still_free(tdi_still *still) {
    td_world_destroy(still->world);
    tdi_writer_free(&still->content);
    still->world = NULL;
}
