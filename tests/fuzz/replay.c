// Opens any bytes as a recording, with any content and image, and plays it forward and back.
#include "base/hash.h"
#include "files/dump.h"
#include "fuzz/session.h"
#include "scene/orders.h"
#include "scene/stage.h"
#include "schema/named.h"
#include "step/commands.h"
#include "step/recording.h"

#include <stdlib.h>
#include <tandem/tandem.h>

enum {
    HEAD, // The header up to its content.
    CONTENT,
    IMAGE,
    START,  // The rest of the header. It takes those three with it.
    ORDERS, // These two wait for the next STEP.
    COMMANDS,
    STEP,  // Its hash. It is the step after the last.
    CHUNK, // Any other.
    BYTES, // As they are.
};

// As docs/replays.md has them.
enum { JOIN = 1, LEAVE, INPUT, WRITE, EVENT, EDIT, SAVED, PROPOSAL = 9, MOVE, REMOVAL, ORDERS_COMMAND };

static void put_chunk(tdi_writer *file, tdi_writer *body) {
    tdi_put_u32(file, (uint32_t)body->size);
    tdi_put(file, &(uint16_t){(uint16_t)tdi_hash_u64(body->size, 0)}, sizeof(uint16_t));
    tdi_put(file, body->data, body->size);
    tdi_put_u32(file, (uint32_t)tdi_hash(tdi_written_text(body), body->size, 0));
    tdi_writer_clear(body);
}

static void put_step(tdi_writer *chunk, uint64_t number, tdi_writer *orders, tdi_writer *commands) {
    tdi_put_varint(chunk, number);
    tdi_put_varint(chunk, (orders->size ? 1 + sizeof(uint32_t) + orders->size : 0) + commands->size);
    if (orders->size) {
        tdi_put_u8(chunk, ORDERS_COMMAND);
        tdi_put_u32(chunk, (uint32_t)orders->size);
        tdi_put(chunk, orders->data, orders->size);
    }
    tdi_put(chunk, commands->data, commands->size);
    orders->size = commands->size = 0;
}

static td_bytes assemble(const script *cues) {
    tdi_writer file = {.allocator = &tdi_heap}, chunk = file, orders = file, commands = file;
    td_bytes parts[START] = {0};
    uint64_t number = 0;
    for (const cue *c = cues->items; cues->count && c < cues->items + cues->count; c++) {
        if (c->kind < START) {
            parts[c->kind] = c->body;
        } else if (c->kind == START) {
            tdi_put(&chunk, parts[HEAD].data, parts[HEAD].size);
            tdi_put_bytes(&chunk, parts[CONTENT]);
            tdi_put_bytes(&chunk, parts[IMAGE]);
            number = tdi_take_varint(&(tdi_cursor){c->body.data, c->body.size, false});
        } else if (c->kind == STEP) {
            put_step(&chunk, ++number, &orders, &commands);
        } else if (c->kind != CHUNK) {
            tdi_put(c->kind == ORDERS     ? &orders
                    : c->kind == COMMANDS ? &commands
                                          : &file,
                    c->body.data, c->body.size);
        }
        if (c->kind == START || c->kind == STEP || c->kind == CHUNK) {
            tdi_put(&chunk, c->body.data, c->body.size);
            put_chunk(&file, &chunk);
        }
    }
    td_bytes whole = tight_copy(tdi_written(&file));
    tdi_writer *all[] = {&file, &chunk, &orders, &commands};
    for (size_t i = 0; i < TDI_COUNT(all); i++) {
        tdi_writer_free(all[i]);
    }
    return whole;
}

// Returns how many steps gave the recorded hash.
static int play_through(td_replay *replay) {
    int matched = 0;
    td_replay_status status = TD_REPLAY_PLAYED;
    for (int i = 0; i < MOST_TICKS && (status == TD_REPLAY_PLAYED || status == TD_REPLAY_PARTED); i++) {
        matched += (status = td_replay_step(replay, NULL)) == TD_REPLAY_PLAYED;
    }
    return matched;
}

// Each of these is too slow to do with every input.
static void look_closer(td_replay *replay, uint64_t way) {
    td_world *world = td_replay_world(replay);
    if (way == 0) {
        tdi_writer json = {.allocator = &tdi_heap};
        for (tdi_dump_section section = 0; section < TDI_SECTION_COUNT; section++) {
            tdi_dump(&json, world, section, NULL, NULL);
        }
        tdi_writer_free(&json);
    } else if (way == 1) {
        td_replay_seek(replay, td_replay_about(replay)->first_step, NULL);
        td_replay_step(replay, NULL);
    } else if (way == 2) {
        td_world_destroy(td_world_migrate(
            world, TD_WORLD_DEF(.game = fairground_game(), .content = tdi_runtime_of(world)->content), NULL));
    } else if (way >= 5) {
        tdi_stage *stage = tdi_stage_create(world, NULL);
        if (stage) {
            tdi_stage_update(stage, NULL);
            tdi_stage_take_changes(stage);
        }
        tdi_stage_destroy(stage);
    }
}

static bool play(const script *cues, td_error *refusal) {
    td_bytes file = assemble(cues);
    uint64_t way = tdi_hash(file.data, file.size, 0) % 8;
    td_replay *replay = tdi_replay_watch(fairground_game(), file, way >= 5, refusal);
    bool is_open = replay != NULL;
    if (is_open) {
        play_through(replay);
        look_closer(replay, way);
    }
    td_replay_close(replay);
    free((void *)file.data);
    return is_open;
}

// ---- Seeds

static bool write_down(void *tape, td_bytes bytes) {
    tdi_put(tape, bytes.data, bytes.size);
    return true;
}

static void take_apart(script *cues, td_bytes recording) {
    enum { BEFORE_CHUNKS = 12 };
    tdi_cursor cursor = tdi_cursor_over(recording);
    tdi_recording_header header;
    td_error error;
    require(tdi_take_recording_header(&cursor, &header, &error), &error);
    tdi_writer body = {.allocator = &tdi_heap};
    add_cue(cues, BYTES, (td_bytes){recording.data, BEFORE_CHUNKS});
    tdi_put_string(&body, header.engine_build);
    tdi_put_string(&body, header.game_build);
    tdi_put_u8(&body, (uint8_t)header.role);
    tdi_put_varint(&body, header.local_player);
    tdi_put_u64(&body, header.seed);
    tdi_put_string(&body, header.scene);
    tdi_put_string(&body, header.props_trait);
    tdi_put_u32(&body, (uint32_t)header.props.size);
    tdi_put(&body, header.props.data, header.props.size);
    add_written_cue(cues, HEAD, &body);
    add_cue(cues, CONTENT, header.content);
    add_cue(cues, IMAGE, header.image);
    tdi_put_varint(&body, (uint64_t)header.first_step);
    tdi_put_u64(&body, header.first_hash);
    add_written_cue(cues, START, &body);
    for (tdi_frame frame; tdi_take_frame(&cursor, &frame) == TDI_FRAME_READ;) {
        tdi_cursor commands = tdi_cursor_over(frame.commands);
        if (commands.left && *commands.at == ORDERS_COMMAND && tdi_take_u8(&commands)) {
            add_cue(cues, ORDERS, tdi_take_section(&commands));
        }
        add_cue(cues, COMMANDS, (td_bytes){commands.at, commands.left});
        add_cue(cues, STEP, (td_bytes){(const uint8_t *)&frame.hash, sizeof frame.hash});
    }
    add_cue(cues, CHUNK, (td_bytes){0});
}

static void give_orders(td_world *world) {
    tdi_writer obeyed = {.allocator = &tdi_heap};
    tdi_order spawn = {TDI_ORDER_SPAWN, .name = "booth",
                       .props = TD_WHOLE(td_transform, TD_DEFAULTS(td_transform))};
    td_entity booth = tdi_give_order(world, &spawn, &obeyed, NULL);
    tdi_give_order(world, &(tdi_order){TDI_ORDER_CONTROL, 1, booth, .name = ""}, &obeyed, NULL);
    tdi_give_order(world, &(tdi_order){TDI_ORDER_HOMECOMING, .name = ""}, &obeyed, NULL);
    require_that(!td_is_none(booth) && tdi_submit_obeyed(world, tdi_written(&obeyed)), "an order has failed");
    tdi_writer_free(&obeyed);
}

// The traits that entities had in those recordings. Systems look at these, so forgeries mostly change them.
typedef struct holding {
    td_entity entity;
    const tdi_trait *trait;
} holding;

static TDI_ARRAY(holding) holdings;

static void note_holdings(td_world *world) {
    const tdi_schema *schema = &fairground_game()->schema;
    td_walk walk;
    td_walk_begin(&walk, world, NULL, 0);
    for (td_entity entity; td_walk_next(&walk, &entity);) {
        for (const tdi_trait *trait = schema->traits.items;
             trait < schema->traits.items + schema->traits.count; trait++) {
            // Nearly all have these two, which would crowd out the rest.
            bool is_common =
                trait->name && (strcmp(trait->name, "place") == 0 || strcmp(trait->name, "parent") == 0);
            require_that(trait->flags & TD_TRAIT_EVENT || (is_common && entity.index % 4) ||
                             !td_has(world, entity, trait->declared) ||
                             TDI_PUSH(&tdi_heap, &holdings, (holding){entity, trait}),
                         "out of memory");
        }
    }
}

// The first are of rooms. The rest begin at a reload of those, and so have images.
static void record(tdi_writer *tape, uint32_t n) {
    session s;
    td_sink sink = {write_down, tape};
    open_session(&s, n % SESSION_VARIANTS, n < SESSION_VARIANTS ? sink : (td_sink){0});
    play_honestly(&s, &(wiretap){0});
    note_holdings(s.room);
    if (n >= SESSION_VARIANTS) {
        td_error error;
        td_world *reloaded =
            td_world_migrate(s.room,
                             TD_WORLD_DEF(.game = fairground_game(),
                                          .content = tdi_runtime_of(s.room)->content, .recording = sink),
                             &error);
        require(reloaded, &error);
        give_orders(reloaded);
        play_in(reloaded, 4);
        td_world_destroy(reloaded);
    }
    close_session(&s);
}

static bool seed(script *cues, uint32_t n) {
    static const uint32_t recordings[] = {0, 1, 2, 3, 4, 7};
    if (n == TDI_COUNT(recordings)) {
        return false;
    }
    tdi_writer tape = {.allocator = &tdi_heap};
    record(&tape, recordings[n]);
    take_apart(cues, tdi_written(&tape));
    td_bytes again = assemble(cues);
    require_that(again.size == tape.size && memcmp(again.data, tape.data, tape.size) == 0,
                 "a seed is not the recording that it was made from");
    free((void *)again.data);
    tdi_writer_free(&tape);
    return true;
}

// ---- Forgeries

static void put_values(tdi_writer *body, const tdi_trait *trait, bool has_base) {
    TDI_RECORD(record, trait->declared);
    tdi_put_string(body, tdi_stored_name(trait));
    if (has_base) {
        tdi_put_u32(body, 0);
    }
    tdi_put_named(body, trait->declared, record, roll_fields(trait->declared, record, one_in(3)));
}

// Returns a trait that the entity is likely to have.
static const tdi_trait *put_head(tdi_writer *body, uint8_t kind, bool has_player) {
    holding held =
        one_in(4) ? (holding){roll_entity(), roll_trait(0)} : holdings.items[below(holdings.count)];
    tdi_put_u8(body, kind);
    tdi_put_varint(body, !has_player ? 0 : one_in(10) ? edgy_integer() : 1 + below(3));
    tdi_put_entity(body, held.entity);
    return held.trait;
}

static void invent_order(script *cues) {
    tdi_writer body = {.allocator = &tdi_heap};
    uint8_t kind = (uint8_t)(1 + below(TDI_ORDER_HOMECOMING));
    const tdi_trait *trait = put_head(&body, kind, true);
    bool is_spawn = kind == TDI_ORDER_SPAWN;
    tdi_put_string(&body, is_spawn ? "booth" : roll_word("part"));
    tdi_put_bytes(&body, (td_bytes){0});
    put_values(&body, is_spawn ? tdi_schema_trait(&fairground_game()->schema, "transform") : trait, false);
    add_written_cue(cues, ORDERS, &body);
}

static void invent_command(script *cues) {
    static const uint8_t kinds[] = {JOIN, LEAVE, INPUT, WRITE, EVENT,    EDIT,    EDIT,   EDIT,
                                    EDIT, SAVED, SAVED, SAVED, PROPOSAL, REMOVAL, REMOVAL};
    tdi_writer body = {.allocator = &tdi_heap};
    uint8_t kind = ANY_OF(kinds);
    const tdi_trait *trait = put_head(&body, kind, kind != SAVED);
    if (kind == INPUT || kind == EVENT) {
        trait = roll_trait(kind == INPUT ? TD_TRAIT_INPUT : TD_TRAIT_FROM_CLIENTS);
    }
    if (kind <= LEAVE) {
        tdi_put_string(&body, "");
    } else {
        put_values(&body, trait, kind == PROPOSAL);
    }
    add_written_cue(cues, COMMANDS, &body);
}

// No such command ends the play, so one run can try many.
static void invent(script *cues) {
    for (uint32_t left = 1 + below(12); left; left--) {
        (one_in(5) ? invent_order : invent_command)(cues);
    }
}

const target replay_target = {"replay", seed, play, invent, .is_timed = true};
