// The dev socket's requests, good and bad, put to a real room with no socket in between.
#include "dev/reload.h"
#include "dev/viewer.h"
#include "files/disk.h"
#include "support/play.h"

#include <cjson/cJSON.h>
#include <stdlib.h>

TD_ENUM_TYPE(Mood, TD_CHOICE(CALM, "calm"), TD_CHOICE(WILD, "wild"));
TD_RECORD(Stop, TD_VEC3(at, 0, 0, 0), TD_U8(wait, 2));
TD_TRAIT(Beacon, "beacon", TD_F32(radius, 2, TD_RANGE(0.5, 10, 0.25)), TD_I64(ticks, 0),
         TD_ENUM(Mood, mood, CALM), TD_REF(target), TD_STRING(note, ""), TD_LIST(Stop, stops, 4),
         TD_BOOL(isFaulty, false));
TD_TRAIT(Hoard, "hoard", TD_SERVER_ONLY, TD_U32(gold, 5));

static void tick(const td_step *step) {
    TD_UPDATE_EACH(step->world, it, TD_WITH(Beacon, beacon)) {
        beacon->ticks++;
        if (beacon->isFaulty) {
            td_world_warn(step->world, "caf\xe9");
            td_world_fail(step->world, TD_BAD_CALL, "the beacon is faulty");
        }
    }
}

static void blink(const td_step *step) {
    (void)step;
}

extern const td_plugin beacons_plugin;
TD_PLUGIN(beacons_plugin, b, .name = "beacons", .description = "Counts \"ticks\".") {
    TD_BEHAVIOUR(b, Beacon, .description = "Ticks.", .trust = TD_SERVER);
    TD_LIST_TRAIT(b, Hoard);
    TD_SYSTEM(b, TD_RULES, tick);
    TD_SYSTEM(b, TD_RULES, blink, .side = TD_CLIENT);
}

// Its entities are "1" to "4".
static void hill(td_scene *s) {
    TD_ENTITY(s, .key = "tower", .position = {1, 2, 3},
              .collider = TD_COLLIDER(.shape = TD_COLLIDER_SPHERE, .size = {3, 1, 1}, .sensor = true)) {
        TD_USE(s, Beacon, .radius = 3);
        TD_USE(s, Hoard, .gold = 9);
        TD_ENTITY(s, .key = "flag") {
        }
    }
    TD_ENTITY(s, .key = "off", .collider = TD_COLLIDER(.enabled = false)) {
    }
    TD_ENTITY(s, .key = "walker", .position = {0, 5, 0}, .body = TD_BODY(.radius = 0.5f, .height = 2)) {
    }
}

static void cave(td_scene *s) {
    TD_ENTITY(s, .key = "bat") {
    }
}

static void game(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, beacons_plugin);
    TD_SCENE(b, hill);
    TD_SCENE(b, cave);
}

static struct {
    uv_loop_t loop;
    tdi_venue venue;
    tdi_rooms rooms;
    tdi_devtools devtools;
    td_game *game;
    tdi_viewer *viewer;
    tape log, recording;
    cJSON *heard; // The last message of each type.
    int messages, stills;
    size_t queued;
    char text[4096];
} the;

static bool hear(void *context, td_bytes bytes, bool is_text) {
    (void)context;
    the.stills += !is_text;
    the.messages++;
    if (is_text) {
        cJSON *message = cJSON_ParseWithLength((const char *)bytes.data, bytes.size);
        assert_non_null(message);
        const char *type = cJSON_GetObjectItem(message, "type")->valuestring;
        cJSON_DeleteItemFromObject(the.heard, type);
        cJSON_AddItemToObject(the.heard, type, message);
    }
    return true;
}

static size_t queued(void *context) {
    (void)context;
    return the.queued;
}

static void view(const char *room) {
    if (the.viewer) {
        tdi_viewer_close(the.viewer);
    }
    cJSON_Delete(the.heard);
    the.heard = cJSON_CreateObject();
    the.viewer = tdi_viewer_open(&the.devtools, room, (struct tdi_viewer_outlet){NULL, hear, queued});
}

static int start(void **state __attribute__((unused))) {
    assert_int_equal(uv_loop_init(&the.loop), 0);
    the.venue = (tdi_venue){
        .loop = &the.loop, .settings = TD_DEFAULTS(tdi_room_settings), .log.sink = tape_sink(&the.log)};
    the.rooms.venue = &the.venue;
    the.game = td_game_create(TD_GAME_DEF(game), NULL);
    tdi_devtools_open(&the.devtools, &the.rooms);
    the.devtools.recording = tape_sink(&the.recording);
    assert_true(tdi_rooms_set_game(&the.rooms, TD_WORLD_DEF(.game = the.game, .scene = "hill"), NULL));
    tdi_devtools_announce(&the.devtools,
                          &(tdi_build_news){.state = TDI_BUILD_READY, .name = "Hills", .edition = 1});
    view("");
    return 0;
}

static int stop(void **state __attribute__((unused))) {
    tdi_viewer_close(the.viewer);
    tdi_devtools_stop(&the.devtools);
    tdi_rooms_free(&the.rooms);
    uv_run(&the.loop, UV_RUN_NOWAIT);
    assert_int_equal(uv_loop_close(&the.loop), 0);
    tdi_devtools_free(&the.devtools);
    td_game_destroy(the.game);
    tape_free(&the.log);
    tape_free(&the.recording);
    cJSON_Delete(the.heard);
    memset(&the, 0, sizeof the);
    return 0;
}

static void swap_characters(char *text, char from, char to) {
    for (char *at = strchr(text, from); at; at = strchr(at, from)) {
        *at = to;
    }
}

static const cJSON *child_of(const cJSON *parent, const char *key) {
    if (!cJSON_IsArray(parent)) {
        return cJSON_GetObjectItemCaseSensitive(parent, key);
    }
    const cJSON *item;
    cJSON_ArrayForEach(item, parent) {
        const cJSON *name = cJSON_GetObjectItem(item, "name");
        if (strcmp(cJSON_GetStringValue(name ? name : item->child), key) == 0) {
            break;
        }
    }
    return item;
}

// What was last heard at a path such as "game/traits/beacon/reach", as JSON with ' for ", or "absent". An
// item of a list goes by its name, or else by its first member.
static const char *heard(const char *path) {
    const cJSON *value = the.heard;
    for (const char *at = path; *at; at += strcspn(at, "/"), at += *at == '/') {
        value = child_of(value, tdi_path_of("%.*s", (int)strcspn(at, "/"), at).text);
    }
    if (!value) {
        return "absent";
    }
    assert_true(cJSON_PrintPreallocated((cJSON *)value, the.text, sizeof the.text, false));
    swap_characters(the.text, '"', '\'');
    return the.text;
}

#define assert_heard(path, json) assert_string_equal(heard(path), json)

// Returns why it was refused, or "absent". The request has ' for ".
static const char *refusal_of(const char *request) {
    tdi_path text = tdi_path_of("%s", request);
    swap_characters(text.text, '\'', '"');
    cJSON_DeleteItemFromObject(the.heard, "refused");
    tdi_viewer_receive(the.viewer, (td_bytes){(const uint8_t *)text.text, strlen(text.text)});
    return heard("refused/message");
}

#define ask(request) assert_string_equal(refusal_of(request), "absent")

static tdi_room *room(void) {
    return tdi_rooms_find(&the.rooms, TDI_MAIN_ROOM);
}

static void run(int steps) {
    for (int i = 0; i < steps; i++) {
        tdi_room_step(room());
    }
    tdi_viewer_publish(the.viewer, true);
}

TEST(a_page_is_told_what_the_game_is_made_of) {
    assert_heard("build/state", "'ready'");
    assert_heard("clock", "{'type':'clock','isPaused':false,'first':0,'present':0,'shown':0,'scene':'hill'}");
    assert_heard("game/name", "'Hills'");
    assert_heard("game/scenes", "['hill','cave']");
    assert_heard("game/plugins/beacons/description", "'Counts \\'ticks\\'.'");
    assert_heard("game/plugins/beacons/behaviours/beacon/trust", "'server'");
    assert_heard("game/plugins/beacons/systems/blink/side", "'client'");
    assert_heard("game/plugins/physics/options", "'physics'");
    assert_heard("game/traits/hoard/reach", "'server'");
    assert_heard("game/traits/hoard/plugin", "'beacons'");
    assert_heard("game/traits/joined/role", "'event'");
    assert_heard("game/traits/beacon/fields/radius/range", "{'minimum':0.5,'maximum':10,'step':0.25}");
    assert_heard("game/traits/beacon/fields/mood/choices", "['calm','wild']");
    assert_heard("game/traits/beacon/fields/ticks/bits", "64");
    assert_heard("game/traits/beacon/fields/stops/fields/wait/default", "2");
    assert_heard("entities", "absent");
}

TEST(topics_come_when_asked_for_and_again_only_when_they_change) {
    ask("{'type':'subscribe','topics':['entities','colliders','timings'],'id':7}");
    assert_heard("done/id", "7");
    assert_heard("entities/entities/2/place", "'tower/flag'");
    assert_heard("entities/entities/2/parent", "'1'");
    assert_contains(heard("entities/entities/1/traits"), "'hoard'");
    assert_heard("outlines/models", "{}");
    assert_heard("colliders/colliders/1",
                 "{'entity':'1','shape':'sphere','kind':'fixed','isSensor':true,"
                 "'size':[3,3,3],'position':[1,2,3],'rotation':[0,0,0,1],'model':''}");
    assert_heard("colliders/colliders/3", "absent");
    assert_heard("colliders/colliders/4/size", "[1,2,1]");
    assert_heard("colliders/colliders/4/position", "[0,6,0]");

    run(1);
    cJSON_DeleteItemFromObject(the.heard, "entities");
    run(70);
    assert_heard("entities", "absent");
    assert_string_not_equal(heard("colliders/colliders/4/position"), "[0,6,0]");
    assert_true(strtod(heard("timings/stages/beacons.tick/worst"), NULL) > 0);
    assert_heard("timings/stages/beacons.blink", "absent");
}

TEST(a_page_that_does_not_read_is_sent_nothing_and_then_only_the_latest) {
    ask("{'type':'watch','entity':'1'}");
    the.queued = 1 << 20;
    int before = the.messages;
    run(5);
    run(5);
    assert_int_equal(the.messages, before);
    the.queued = 0;
    run(0);
    assert_heard("values/traits/beacon/ticks", "10");
}

TEST(edits_are_commands_that_the_recording_replays) {
    ask("{'type':'watch','entity':'1'}");
    assert_heard("values/traits/hoard", "{'gold':9}");
    ask("{'type':'edit','entity':'1','trait':'beacon','fields':"
        "{'radius':4.5,'mood':'wild','target':'2','stops':[{'wait':3}],'ticks':'41'}}");
    ask("{'type':'remove','entity':'1','trait':'hoard'}");
    ask("{'type':'add','entity':'2','behaviour':'beacon'}");
    run(1);
    assert_heard("values/traits/beacon", "{'radius':4.5,'ticks':42,'mood':'wild','target':'2','note':'',"
                                         "'stops':[{'at':[0,0,0],'wait':3}],'isFaulty':false}");
    assert_heard("values/traits/hoard", "absent");
    ask("{'type':'watch','entity':'2'}");
    assert_heard("values/traits/beacon/radius", "2");

    ask("{'type':'load','scene':'cave'}");
    run(1);
    assert_heard("clock/scene", "'cave'");
    assert_heard("values", "{'type':'values','entity':'2','traits':null}");
    td_replay *replay = td_replay_open(the.game, tape_bytes(&the.recording), NULL);
    assert_int_equal(td_replay_seek(replay, 2, NULL), TD_REPLAY_PLAYED);
    assert_int_equal(td_world_hash(td_replay_world(replay)), td_world_hash(tdi_room_world(room())));
    td_replay_close(replay);
}

TEST(a_paused_room_steps_once_scrubs_and_goes_on_from_either_end) {
    ask("{'type':'subscribe','topics':['stills']}");
    ask("{'type':'watch','entity':'1'}");
    run(200);
    assert_int_equal(the.stills, 0);
    ask("{'type':'step'}");
    assert_true(tdi_room_is_paused(room()));
    assert_heard("values/traits/beacon/ticks", "201");
    ask("{'type':'edit','entity':'1','trait':'beacon','fields':{'radius':9}}");
    assert_heard("values/traits/beacon/radius", "9");
    assert_int_equal(the.stills, 2);

    ask("{'type':'seek','step':-5}");
    assert_heard("clock/shown", "0");
    ask("{'type':'seek','step':130}");
    ask("{'type':'step'}");
    assert_heard("clock",
                 "{'type':'clock','isPaused':true,'first':0,'present':201,'shown':131,'scene':'hill'}");
    assert_heard("values/traits/beacon/ticks", "131");
    assert_heard("values/traits/beacon/radius", "3");
    assert_contains(refusal_of("{'type':'add','entity':'2','behaviour':'beacon'}"), "past cannot be changed");
    ask("{'type':'resume'}");
    run(1);
    assert_heard("values/traits/beacon/ticks", "202");
    assert_heard("values/traits/beacon/radius", "9");

    ask("{'type':'seek','step':50}");
    ask("{'type':'rewind'}");
    ask("{'type':'seek','step':1e15}");
    assert_heard("clock",
                 "{'type':'clock','isPaused':true,'first':0,'present':50,'shown':50,'scene':'hill'}");
    ask("{'type':'step'}");
    assert_heard("values/traits/beacon/ticks", "51");
}

TEST(a_steps_error_and_warning_are_each_told_once_in_valid_text) {
    ask("{'type':'edit','entity':'1','trait':'beacon','fields':{'isFaulty':true}}");
    run(5);
    assert_heard("notice",
                 "{'type':'notice','level':'error','step':1,'text':'in beacons.tick: the beacon is faulty'}");
    assert_int_equal(the.viewer->notices_sent, 2);
    tdi_devtools_announce(&the.devtools,
                          &(tdi_build_news){.output = "caf\xe9 \xc3\xa9 \xe2\x82", .edition = 1});
    assert_heard("build/output", "'caf\uFFFD \xc3\xa9 \uFFFD\uFFFD'");
}

TEST(a_bad_request_is_refused_with_its_cause_and_changes_nothing) {
#define EDIT(fields) "{'type':'edit','entity':'1','trait':'beacon','fields':" fields "}"
    static const char *const cases[][2] = {
        {"", "a JSON object"},
        {"{'type':", "a JSON object"},
        {"[1]", "a JSON object"},
        {"{}", "it needs \\'type\\'"},
        {"{'type':4}", "expected a string"},
        {"{'type':'paws'}", "no request 'paws'"},
        {"{'type':'seek','stop':1}", "did you mean 'step'"},
        {"{'type':'seek','step':'1'}", "expected a number"},
        {"{'type':'seek','step':1e999}", "it must be from"},
        {"{'type':'subscribe','topics':'entities'}", "expected a list"},
        {"{'type':'subscribe','topics':['entities','collider']}", "did you mean 'colliders'"},
        {"{'type':'watch','entity':'4v0'}", "not an entity's id"},
        {"{'type':'watch','entity':'99999999999'}", "not an entity's id"},
        {"{'type':'watch','entity':1}", "expected a string"},
        {"{'type':'add','entity':'1v2','behaviour':'beacon'}", "no such entity"},
        {"{'type':'add','entity':null,'behaviour':'beacon'}", "no such entity"},
        {"{'type':'add','entity':'2','behaviour':'bacon'}", "did you mean 'beacon'"},
        {"{'type':'remove','entity':'1','trait':'joined'}", "joined"},
        {"{'type':'edit','entity':'1','trait':'beacon'}", "it needs \\'fields\\'"},
        {"{'type':'edit','entity':'1','trait':'model','fields':{'name':'hut'}}", "hut"},
        {EDIT("[]"), "expected an object"},
        {EDIT("{'note':'kept out','radius':11}"), "radius"},
        {EDIT("{'radios':1}"), "did you mean 'radius'"},
        {EDIT("{'mood':'mild'}"), "did you mean 'wild'"},
        {EDIT("{'target':'here'}"), "not an entity's id"},
        {EDIT("{'stops':[{},{},{},{},{}]}"), "at most 4"},
        {"{'type':'load','scene':'cove'}", "did you mean 'cave'"},
        {"{'type':'line','player':1,'latency':5000,'loss':0}", "from 0 to 2000"},
        {"{'type':'line','player':1,'latency':5}", "it needs \\'loss\\'"},
    };
    for (size_t i = 0; i < TDI_COUNT(cases); i++) {
        assert_contains(refusal_of(cases[i][0]), cases[i][1]);
    }
    refusal_of("{'type':'paws','id':3}");
    assert_heard("refused/id", "3");
    assert_heard("entities", "absent");
    assert_false(tdi_room_is_paused(room()));
    assert_int_equal(tdi_inspector_of(room())->timeline.edits.size, 0);
}

TEST(a_page_of_a_room_that_is_not_open_hears_only_of_builds) {
    view("elsewhere");
    assert_heard("build/edition", "1");
    assert_heard("clock", "absent");
    ask("{'type':'subscribe','topics':['entities']}");
    assert_contains(refusal_of("{'type':'pause'}"), "not running");
}

static void reload(const char *first_scene) {
    const td_world_def *def = TD_WORLD_DEF(.game = the.game, .scene = first_scene);
    tdi_world_list worlds = {0};
    assert_true(tdi_prepare_reload(&the.devtools, def, &worlds, NULL));
    assert_true(tdi_rooms_set_game(&the.rooms, def, NULL));
    assert_true(tdi_finish_reload(&the.devtools, &worlds, NULL));
    tdi_devtools_announce(&the.devtools, &(tdi_build_news){.edition = the.devtools.build.edition + 1});
}

TEST(a_reload_keeps_a_pause_and_starts_a_new_timeline_from_the_present) {
    ask("{'type':'watch','entity':'1'}");
    run(20);
    ask("{'type':'seek','step':5}");
    reload("hill");
    assert_heard("clock",
                 "{'type':'clock','isPaused':true,'first':20,'present':20,'shown':20,'scene':'hill'}");
    assert_heard("values/traits/beacon/ticks", "20");
    reload("cave");
    assert_heard("clock/scene", "'cave'");
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, start, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_page_is_told_what_the_game_is_made_of),
        CASE(topics_come_when_asked_for_and_again_only_when_they_change),
        CASE(a_page_that_does_not_read_is_sent_nothing_and_then_only_the_latest),
        CASE(edits_are_commands_that_the_recording_replays),
        CASE(a_paused_room_steps_once_scrubs_and_goes_on_from_either_end),
        CASE(a_steps_error_and_warning_are_each_told_once_in_valid_text),
        CASE(a_bad_request_is_refused_with_its_cause_and_changes_nothing),
        CASE(a_page_of_a_room_that_is_not_open_hears_only_of_builds),
        CASE(a_reload_keeps_a_pause_and_starts_a_new_timeline_from_the_present),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
