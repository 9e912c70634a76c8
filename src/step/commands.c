#include "step/commands.h"

#include "schema/named.h"
#include "schema/record.h"
#include "step/players.h"
#include "step/runtime.h"

// Stored in files: never renumber.
typedef enum command_kind {
    COMMAND_JOIN = 1,
    COMMAND_LEAVE,
    COMMAND_INPUT,
    COMMAND_WRITE,
    COMMAND_EVENT,
    COMMAND_EDIT,
    COMMAND_SAVED,      // A trait for the seat of a player who has just joined, or else for the entity.
    COMMAND_ROOM_EVENT, // On a client only, and so never recorded.
    COMMAND_PROPOSAL,   // A write, with its u32 base before its values.
    COMMAND_MOVE,       // It names no trait, and a move follows.
    COMMAND_REMOVAL,
    COMMAND_ORDERS, // Only before all other kinds. It has no head, and a section follows.
} command_kind;

typedef struct command {
    command_kind kind;
    uint32_t player;
    td_entity entity;
    const tdi_trait *trait; // NULL if it has none, or one that this build does not know.
    void *record;
    td_field_set fields;
    uint32_t base;
} command;

// ---- Submitting

static void put_head(tdi_writer *queue, command c) {
    tdi_put_u8(queue, (uint8_t)c.kind);
    tdi_put_varint(queue, c.player);
    tdi_put_entity(queue, c.entity);
    tdi_put_string(queue, c.trait ? tdi_stored_name(c.trait) : "");
    if (c.kind == COMMAND_PROPOSAL) {
        tdi_put_u32(queue, c.base);
    }
}

// Takes back what was written since the queue had the size `before`, unless all of it fitted.
static bool end_command(td_world *world, size_t before) {
    tdi_writer *queue = &tdi_runtime_of(world)->commands;
    if (queue->failed) {
        queue->size = before;
        queue->failed = false;
        return tdi_world_out_of_memory(world);
    }
    return true;
}

static bool submit(td_world *world, command_kind kind, uint32_t player, td_entity entity, td_props props) {
    tdi_runtime *runtime = tdi_runtime_of(world);
    td_error error;
    td_field_set passed;
    const tdi_trait *trait = props.trait ? tdi_game_find_trait(runtime->game, props.trait, &error) : NULL;
    if (props.trait && (!trait || !tdi_props_passed(props, &passed, &error))) {
        return tdi_world_keep(world, &error);
    }
    tdi_writer *queue = &runtime->commands;
    size_t before = queue->size;
    put_head(queue, (command){.kind = kind, .player = player, .entity = entity, .trait = trait});
    if (trait) {
        tdi_put_named(queue, props.trait, props.record, passed);
    }
    return end_command(world, before);
}

bool tdi_submit_proposal(td_world *world, const tdi_write *write) {
    tdi_writer *queue = &tdi_runtime_of(world)->commands;
    size_t before = queue->size;
    put_head(queue,
             (command){COMMAND_PROPOSAL, write->player, write->entity, write->trait, .base = write->base});
    tdi_put_named(queue, write->trait->declared, write->record, write->fields);
    return end_command(world, before);
}

bool tdi_submit_move(td_world *world, uint32_t player, td_entity entity, const tdi_move *move) {
    tdi_writer *queue = &tdi_runtime_of(world)->commands;
    size_t before = queue->size;
    put_head(queue, (command){.kind = COMMAND_MOVE, .player = player, .entity = entity});
    tdi_put_move(queue, move, NULL);
    return end_command(world, before);
}

static bool submit_saved(td_world *world, uint32_t player, td_entity entity, const td_props *saved,
                         uint32_t count) {
    tdi_writer *queue = &tdi_runtime_of(world)->commands;
    size_t before = queue->size;
    bool is_whole = !td_is_none(entity) || submit(world, COMMAND_JOIN, player, TD_NONE, (td_props){0});
    for (uint32_t i = 0; is_whole && i < count; i++) {
        is_whole = submit(world, COMMAND_SAVED, player, entity, saved[i]);
    }
    queue->size = is_whole ? queue->size : before;
    return is_whole;
}

bool td_submit_join(td_world *world, uint32_t player, const td_props *saved, uint32_t count) {
    return submit_saved(world, player, TD_NONE, saved, count);
}

bool tdi_submit_saved(td_world *world, td_entity entity, const td_props *saved, uint32_t count) {
    return submit_saved(world, 0, entity, saved, count);
}

bool td_submit_leave(td_world *world, uint32_t player) {
    return submit(world, COMMAND_LEAVE, player, TD_NONE, (td_props){0});
}

bool td_submit_input(td_world *world, uint32_t player, td_props input) {
    return submit(world, COMMAND_INPUT, player, TD_NONE, input);
}

bool td_submit_write(td_world *world, uint32_t player, td_entity entity, td_props props) {
    return submit(world, COMMAND_WRITE, player, entity, props);
}

bool td_submit_event(td_world *world, uint32_t player, td_props event) {
    return submit(world, COMMAND_EVENT, player, TD_NONE, event);
}

bool td_submit_edit(td_world *world, td_entity entity, td_props props) {
    return submit(world, COMMAND_EDIT, 0, entity, props);
}

bool tdi_submit_removal(td_world *world, td_entity entity, const td_trait *trait) {
    return submit(world, COMMAND_REMOVAL, 0, entity, (td_props){.trait = trait});
}

bool tdi_receive_event(td_world *world, td_props event) {
    return submit(world, COMMAND_ROOM_EVENT, 0, TD_NONE, event);
}

uint64_t td_refused_commands(const td_world *world) {
    return tdi_runtime_of(world)->refused_commands;
}

// ---- Orders

static bool take_orders(tdi_cursor *cursor, td_bytes *orders) {
    bool has_orders = cursor->left && *cursor->at == COMMAND_ORDERS;
    if (has_orders) {
        tdi_take_u8(cursor);
        *orders = tdi_take_section(cursor);
    }
    return has_orders;
}

bool tdi_submit_obeyed(td_world *world, td_bytes orders) {
    tdi_runtime *runtime = tdi_runtime_of(world);
    tdi_writer *queue = &runtime->commands;
    tdi_cursor others = tdi_cursor_over(tdi_written(queue));
    while (take_orders(&others, &(td_bytes){0})) {
    }
    size_t before = queue->size, head = 1 + sizeof(uint32_t);
    tdi_put(queue, (uint8_t[1 + sizeof(uint32_t)]){0}, head);
    tdi_put(queue, orders.data, orders.size);
    if (!end_command(world, before)) {
        return false;
    }
    uint8_t *at = queue->data + before - others.left;
    memmove(at + head + orders.size, at, others.left);
    *at = COMMAND_ORDERS;
    memcpy(at + 1, &(uint32_t){(uint32_t)orders.size}, sizeof(uint32_t));
    memcpy(at + head, orders.data, orders.size);
    runtime->has_obeyed = true;
    return true;
}

td_bytes tdi_catch_up_orders(td_world *world) {
    tdi_runtime *runtime = tdi_runtime_of(world);
    tdi_cursor cursor = tdi_cursor_over(tdi_written(&runtime->commands));
    for (td_bytes orders; take_orders(&cursor, &orders);) {
        for (uint32_t i = 0; !runtime->has_obeyed && i < runtime->game->hooks.count; i++) {
            if (runtime->game->hooks.items[i]->obey) {
                runtime->game->hooks.items[i]->obey(world, orders);
            }
        }
    }
    runtime->has_obeyed = false;
    if (cursor.failed) {
        td_world_fail(world, TD_BAD_DATA, "the step's commands are damaged");
    }
    return (td_bytes){cursor.at, cursor.left};
}

// ---- Applying. Each function returns false to refuse its command.

static bool is_valid(const command *c) {
    return tdi_check_fields(c->trait->declared, c->record, c->fields, NULL);
}

static bool store(td_world *world, td_entity entity, const command *c) {
    return td_set(world, entity,
                  (td_props){.trait = c->trait->declared, .record = c->record, .passed = &c->fields});
}

static bool apply_values(td_world *world, const command *c, bool has_just_joined) {
    td_entity seat = td_seat(world, c->player);
    bool is_seated = !td_is_none(seat);
    switch (c->kind) {
    case COMMAND_INPUT:
        tdi_quantise(c->trait->declared, c->record);
        return (c->trait->flags & TD_TRAIT_INPUT) && is_valid(c) && store(world, seat, c);
    case COMMAND_WRITE:
    case COMMAND_PROPOSAL:
        tdi_apply_write(world, &(tdi_write){c->player, c->entity, c->trait, c->record, c->fields, c->base});
        return true; // It counts its own refusals, each with a reason.
    case COMMAND_EDIT:
        return is_valid(c) && store(world, c->entity, c);
    case COMMAND_REMOVAL:
        return td_remove(world, c->entity, c->trait->declared);
    case COMMAND_SAVED:
        return c->player ? has_just_joined && store(world, seat, c) : store(world, c->entity, c);
    case COMMAND_EVENT:
        return is_seated && (c->trait->flags & TD_TRAIT_FROM_CLIENTS) && is_valid(c) &&
               tdi_add_event(world, (tdi_event){.trait_id = c->trait->id, .sender = c->player}, c->record);
    case COMMAND_ROOM_EVENT:
        return world->is_replica &&
               tdi_add_event(world, (tdi_event){.trait_id = c->trait->id, .to = TD_TO_ALL}, c->record);
    default:
        return false;
    }
}

static bool take_and_apply_values(td_world *world, tdi_cursor *cursor, command c, const char *name,
                                  bool has_just_joined) {
    bool is_event = c.kind == COMMAND_EVENT || c.kind == COMMAND_ROOM_EVENT;
    c.trait = is_event ? tdi_schema_event(world->schema, name) : tdi_schema_stored(world->schema, name);
    if (!c.trait) {
        tdi_take_named(cursor, NULL, NULL, NULL);
        return false;
    }
    TDI_RECORD(record, c.trait->declared);
    c.record = record;
    return tdi_take_named(cursor, c.trait->declared, record, &c.fields) &&
           apply_values(world, &c, has_just_joined);
}

static bool take_and_apply_move(td_world *world, tdi_cursor *cursor, command c) {
    const td_game *game = tdi_runtime_of(world)->game;
    tdi_move move;
    if (!tdi_take_move(cursor, &move, NULL) || td_is_none(td_seat(world, c.player))) {
        return false;
    }
    for (uint32_t i = 0; i < game->hooks.count; i++) {
        if (game->hooks.items[i]->take_move &&
            game->hooks.items[i]->take_move(world, c.player, c.entity, &move)) {
            return true;
        }
    }
    // An honest client's moves are in flight whenever the room destroys its body.
    return !td_is_alive(world, c.entity);
}

void tdi_apply_commands(td_world *world, td_bytes commands) {
    tdi_cursor cursor = tdi_cursor_over(commands);
    uint32_t newcomer = 0;
    while (cursor.left) {
        command c = {.kind = (command_kind)tdi_take_u8(&cursor)};
        c.player = (uint32_t)tdi_take_varint(&cursor);
        c.entity = tdi_take_entity(&cursor);
        const char *name = tdi_take_string(&cursor);
        c.base = c.kind == COMMAND_PROPOSAL ? tdi_take_u32(&cursor) : 0;
        bool is_applied = false;
        if (*name) {
            is_applied = take_and_apply_values(world, &cursor, c, name, newcomer == c.player);
        } else if (c.kind == COMMAND_JOIN && !cursor.failed) {
            is_applied = !world->is_replica && tdi_seat_player(world, c.player);
            newcomer = is_applied ? c.player : 0;
        } else if (c.kind == COMMAND_LEAVE && !cursor.failed) {
            is_applied = !world->is_replica && tdi_unseat_player(world, c.player);
        } else if (c.kind == COMMAND_MOVE) {
            is_applied = take_and_apply_move(world, &cursor, c);
        }
        if (!is_applied) {
            tdi_count_refusal(world, c.player);
        }
    }
    if (cursor.failed) {
        td_world_fail(world, TD_BAD_DATA, "the step's commands are damaged");
    }
}
