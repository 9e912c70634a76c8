// A recorded room with five copies of the puppet mod (guests/puppet), each under another manifest. Every test
// ends by replaying its recording, with no mod, to the same hashes.
#pragma once

#include "cli/shelf.h"
#include "mods/mods.h"
#include "scene/orders.h"
#include "support/models.h"
#include "support/play.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <tandem/plugins/behaviours.h>

#define PUPPET TEST_SOURCE_DIR "/tests/mods/guests/puppet"

TD_TRAIT(Errand, "errand", TD_STRING(onTick, ""), TD_STRING(onInteract, ""), TD_STRING(reply, ""),
         TD_STRING(heard, ""));

TD_ENUM_TYPE(Mood, TD_CHOICE(CALM, "calm"), TD_CHOICE(CROSS, "cross"));
TD_TRAIT(Gadget, "gadget", TD_BOOL(isOn, false), TD_U8(count, 0), TD_F32(dial, 1, TD_RANGE(0, 10, 1)),
         TD_ENUM(Mood, mood, CALM), TD_MODEL(look), TD_REF(friend), TD_STRING(note, ""));

// On TD_ROOT, it makes the next step emit an event or load the scene again.
TD_TRAIT(Cue, "cue", TD_REF(a), TD_REF(b), TD_U32(player, 0), TD_BOOL(restarts, false));

typedef enum role { SPAWNER, DECLARER, STRANGER, GAMEMODE, PAINTER, ROLES } role;
static const char *const NAMES[] = {"spawner", "declarer", "stranger", "gamemode", "painter"};

// The puppet's registers, beside those from 1 to 6 that tests use.
enum { JOINED_BODY = 7, TARGET = 8, OTHER = 9 };

#define ARCHETYPES                                                                                          \
    "'mailbox': {'contact': true, 'interact': {'radius': 0}},"                                              \
    "'thing': {'material': {}, 'behaviours': {'gadget': {}}, 'children': [{'key': 'body', 'position': [0, " \
    "1, 0],"                                                                                                \
    "          'children': [{'key': 'skin', 'shape': {'form': 'sphere'}, 'material': {}}]}]},"              \
    "'bell': {'interact': {'prompt': 'Ring', 'radius': 20}},"                                               \
    "'ball': {'contact': true, 'collider': {'shape': 'sphere', 'kind': 'dynamic'}},"                        \
    "'stone': {'collider': {'shape': 'sphere', 'kind': 'dynamic'}},"                                        \
    "'walker': {'body': {}}, 'statue': {'children': [{'key': 'top', 'model': 'robot'}]}, 'coin': "          \
    "{'prefab': 'coin'}"

// Wasmtime learns of a trap by these, and cmocka replaces their handlers for each test.
static const int TRAP_SIGNALS[] = {SIGILL, SIGSEGV, SIGFPE};

static struct {
    tdi_mod_code *puppet;
    struct sigaction trap_handlers[TDI_COUNT(TRAP_SIGNALS)];
    td_game *game;
    tdi_writer content;

    tdi_modding modding;
    tdi_mod_code codes[2 * ROLES];
    uint32_t code_count;
    tdi_mod_set *set;
    tdi_mods *mods;
    td_world *world;
    tape tape;
    tdi_writer log;
} the;

// ---- The game

static void coin(td_scene *s) {
    TD_ENTITY(s, .key = "coin") {
        TD_USE(s, td_pickup, .reward = 7);
    }
}

static void unlisted(td_scene *s) {
    coin(s);
}

static void yard(td_scene *s) {
    TD_ENTITY(s, .key = "floor", .position = {0, -0.5F, 0}, .collider = TD_COLLIDER(.size = {100, 1, 100})) {
    }
    for (int i = 0; i < 2; i++) {
        TD_ENTITY(s, .position = {(float)i * 4, 0, 0}, .rotation = td_quat_from_yaw((float)i)) {
            TD_USE(s, td_character_spawn, .model = "robot");
        }
    }
    TD_ENTITY(s, .key = "monument", .position = {20, 0, 20}, .model = "robot") {
        TD_USE(s, td_material);
    }
    td_replicas(s);
}

static void takeCue(const td_step *step) {
    Cue cue = TD_GET(step->world, TD_ROOT, Cue);
    TD_REMOVE(step->world, TD_ROOT, Cue);
    if (cue.restarts) {
        td_restart_scene(step->referee);
    } else if (cue.player) {
        TD_EMIT(step, TD_TO_ALL, td_interacted, .entity = cue.a, .player = cue.player);
    } else if (!td_is_none(cue.a)) {
        TD_EMIT(step, TD_TO_ROOM, td_contact, .began = true, .a = cue.a, .b = cue.b);
    }
}

TD_PLUGIN(theatre_plugin, b, .name = "theatre") {
    TD_LIST_TRAIT(b, Errand);
    TD_LIST_TRAIT(b, Gadget);
    TD_LIST_TRAIT(b, Cue);
    TD_SYSTEM(b, TD_RULES, takeCue);
}

static void list_theatre(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin);
    TD_USE_PLUGIN(b, td_behaviours_plugin);
    TD_USE_PLUGIN(b, theatre_plugin);
    TD_PREFAB(b, coin);
    TD_PREFAB(b, unlisted);
    TD_SCENE(b, yard);
}

static inline int build_game(void **state) {
    (void)state;
    static const td_vec3 corners[] = {{-0.3F, 0, -0.3F}, {0.3F, 0, -0.3F}, {0, 0, 0.3F}, {0, 1.5F, 0}};
    static const tdi_model_part parts[] = {{"body", {.rotation.w = 1}}, {"body/skin", {.rotation.w = 1}}};
    the.content.allocator = the.log.allocator = &tdi_heap;
    tdi_content_begin(&the.content);
    add_test_model(&the.content, &(test_model){"robot", corners, 4, .parts = parts, .part_count = 2});
    the.game = td_game_create(TD_GAME_DEF(list_theatre), NULL);
    return !the.game;
}

static inline int build_game_and_puppet(void **state) {
    td_error error;
    the.puppet = tdi_load_mod(PUPPET, true, &error);
    if (!the.puppet || !the.puppet->component) {
        print_error("%s\n", the.puppet ? the.puppet->fault.message : error.message);
        return 1;
    }
    for (size_t i = 0; i < TDI_COUNT(TRAP_SIGNALS); i++) {
        sigaction(TRAP_SIGNALS[i], NULL, &the.trap_handlers[i]);
    }
    return build_game(state);
}

static inline int free_game(void **state) {
    (void)state;
    tdi_mod_code_free(the.puppet);
    td_game_destroy(the.game);
    tdi_writer_free(&the.content);
    tdi_writer_free(&the.log);
    return 0;
}

// ---- Mods

static inline void make_set(void) {
    the.modding.insertable.items[the.modding.insertable.count++] = "errand";
    the.modding.components.items[the.modding.components.count++] = "gadget";
    the.modding.prefabs.items[the.modding.prefabs.count++] = "coin";
    the.set = tdi_mod_set_create(the.game, tdi_written(&the.content), &the.modding, NULL);
    assert_non_null(the.set);
}

static inline void free_set(void) {
    tdi_mod_set_destroy(the.set);
    for (; the.code_count; the.code_count--) {
        cJSON_Delete(the.codes[the.code_count - 1].manifest);
    }
}

// `manifest` is JSON with ' for ". The component is that of `code`, which may be NULL.
static inline bool put_mod(uint32_t slot, const tdi_mod_code *code, const char *manifest, td_error *error) {
    char *text = strdup(manifest);
    for (char *quote = text; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    tdi_mod_code *copy = &the.codes[the.code_count++];
    *copy = code ? *code : (tdi_mod_code){.manifest_path = {"mod.json"}};
    copy->manifest = cJSON_Parse(text);
    free(text);
    assert_non_null(copy->manifest);
    return tdi_mod_set_put(the.set, slot, copy, NULL, error);
}

static inline void cast(role who, const tdi_mod_code *code, const char *more_archetypes) {
    tdi_path manifest =
        tdi_path_of("{'name': '%s', 'gamemode': %s, 'decorations': [%s], 'archetypes': {%s%s}}", NAMES[who],
                    who == GAMEMODE ? "true" : "false", who == PAINTER ? "'label', 'material'" : "",
                    more_archetypes, ARCHETYPES);
    td_error error;
    if (!put_mod(who, code, manifest.text, &error)) {
        fail_msg("%s", error.message);
    }
}

static inline void take_note(void *context, tdi_mod_news news, const char *mod, const char *text) {
    (void)context;
    static const char *const verbs[] = {"started", "said", "stopped"};
    tdi_print(&the.log, "%s %s: %s\n", mod, verbs[news], text);
}

static inline void play_steps(int count) {
    for (size_t i = 0; i < TDI_COUNT(TRAP_SIGNALS); i++) {
        sigaction(TRAP_SIGNALS[i], &the.trap_handlers[i], NULL);
    }
    for (int i = 0; i < count; i++) {
        tdi_mods_run(the.mods, the.set, the.world);
        run_steps(the.world, 1);
    }
}

// Two players have joined, and every mod has heard so.
static inline void open_room(uint64_t seed) {
    make_set();
    for (role who = 0; who < ROLES; who++) {
        cast(who, the.puppet, "");
    }
    tdi_writer_clear(&the.log);
    the.tape = (tape){0};
    the.mods = tdi_mods_create((tdi_mod_listener){.hear = take_note});
    the.world =
        td_world_create(TD_WORLD_DEF(.game = the.game, .scene = "yard", .content = tdi_written(&the.content),
                                     .seed = seed, .role = TD_ROLE_ROOM, .recording = tape_sink(&the.tape)),
                        NULL);
    assert_non_null(the.world);
    td_submit_join(the.world, 1, NULL, 0);
    td_submit_join(the.world, 2, NULL, 0);
    play_steps(2);
}

static inline int set_up(void **state) {
    (void)state;
    the.modding = TD_DEFAULTS(tdi_modding);
    open_room(1);
    return 0;
}

static inline int replay_and_close(void **state) {
    (void)state;
    uint64_t hash = td_world_hash(the.world);
    tdi_mods_destroy(the.mods);
    free_set();
    td_world_destroy(the.world);
    td_error error = {0};
    td_replay *replay = td_replay_open(the.game, tape_bytes(&the.tape), &error);
    assert_non_null(replay);
    td_replay_status status;
    while ((status = td_replay_step(replay, &error)) == TD_REPLAY_PLAYED) {
    }
    if (status != TD_REPLAY_ENDED) {
        fail_msg("the replay: %s", error.message);
    }
    assert_int_equal(td_world_hash(td_replay_world(replay)), hash);
    td_replay_close(replay);
    tape_free(&the.tape);
    return 0;
}

#define ROOM_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, replay_and_close)

// ---- Errands

// Counts what a mod has spawned of an archetype, or of any for NULL. `last` gets the one in the highest slot.
static inline int count_spawned(role who, const char *archetype, td_entity *last) {
    int count = 0;
    TD_READ_EACH(the.world, it, TD_WITH(tdi_modded, modded)) {
        if (strcmp(modded->spawner, NAMES[who]) == 0 &&
            (!archetype || strcmp(modded->archetype, archetype) == 0)) {
            count++;
            *(last ? last : &(td_entity){0}) = it.entity;
        }
    }
    return count;
}

static inline td_entity spawned(role who, const char *archetype) {
    td_entity entity = TD_NONE;
    count_spawned(who, archetype, &entity);
    return entity;
}

static inline td_entity body_of(uint32_t player) {
    return TD_GET(the.world, td_seat(the.world, player), td_player).body;
}

// Has the mod run a line in its tick or, unless that is 0, in an event of `player`'s. Returns its reply.
static inline TD_PRINTF(3, 4) const char *ask_during(uint32_t player, role who, const char *format, ...) {
    char line[TDI_MAX_MOD_TEXT];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(line, sizeof line, format, values);
    va_end(values);
    td_entity mailbox = spawned(who, "mailbox");
    td_submit_edit(
        the.world, mailbox,
        TD_PROPS(Errand, .onTick = player ? "" : line, .onInteract = player ? line : "", .reply = ""));
    if (player) {
        td_submit_edit(the.world, TD_ROOT, TD_PROPS(Cue, .a = mailbox, .player = player));
    }
    play_steps(2);
    return TD_GET(the.world, mailbox, Errand).reply;
}

#define ask(who, ...) ask_during(0, who, __VA_ARGS__)
#define must(who, ...) assert_string_equal(ask(who, __VA_ARGS__), "ok")

// Puts a handle to any entity in the mod's register OTHER.
static inline void show(role who, td_entity entity) {
    td_submit_edit(the.world, TD_ROOT, TD_PROPS(Cue, .a = spawned(who, "mailbox"), .b = entity));
    play_steps(2);
}

// What the mod has heard since it was last asked.
static inline const char *heard_by(role who) {
    static char heard[TDI_MAX_MOD_TEXT + 1];
    (void)snprintf(heard, sizeof heard, "%s", TD_GET(the.world, spawned(who, "mailbox"), Errand).heard);
    td_submit_edit(the.world, spawned(who, "mailbox"), TD_PROPS(Errand, .heard = ""));
    play_steps(1);
    return heard;
}
