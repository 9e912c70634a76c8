// The smaller parsers. Each cue's kind says which one reads it.
#include "cli/keys.h"
#include "dev/viewer.h"
#include "files/game_block.h"
#include "files/gltf.h"
#include "files/media.h"
#include "fuzz/session.h"
#include "room/dialer.h"
#include "room/http.h"
#include "room/tokens.h"
#include "scene/still.h"
#include "world/image.h"

#include <stdlib.h>
#include <tandem/plugins/machines.h>
#include <tandem/tandem.h>

enum { TOKEN, CLAIMS, CONTENT, STILL, MODEL, MEDIUM, CONDITION, URL, HEADER, KEYS, SOURCE, REQUEST, KINDS };

// `text` is the body, up to any zero.
typedef bool parser(td_bytes body, const char *text, td_error *refusal);

// ---- Join tokens

static const tdi_token_key KEY = {"a key of the 32 bytes that it needs", 32};

static bool read_token(td_bytes body, const char *text, td_error *refusal) {
    (void)body;
    const td_trait *trait = tdi_schema_trait(&fairground_game()->schema, "pockets")->declared;
    TDI_RECORD(record, trait);
    cJSON *claims = tdi_token_verify(text, &KEY, "main", 1000, refusal);
    bool ok = claims && tdi_token_read(claims, &(td_identity){0}, trait, record, refusal);
    cJSON_Delete(claims);
    return ok;
}

static void sign(tdi_writer *token, const char *claims) {
    cJSON *raw = cJSON_CreateRaw(claims);
    tdi_token_sign(token, &KEY, raw);
    cJSON_Delete(raw);
}

static bool read_claims(td_bytes body, const char *text, td_error *refusal) {
    tdi_writer token = {.allocator = &tdi_heap};
    sign(&token, text);
    bool ok = read_token(body, tdi_written_text(&token), refusal);
    tdi_writer_free(&token);
    return ok;
}

// ---- Content, with its model table, and files

static bool read_content(td_bytes body, const char *text, td_error *refusal) {
    (void)text;
    return play_scene(body, "market", refusal);
}

static bool read_still(td_bytes body, const char *text, td_error *refusal) {
    (void)text;
    tdi_still still = {.game = fairground_game(), .player = 1, .content.allocator = &tdi_heap};
    bool ok = tdi_still_show(&still, body, refusal);
    tdi_still_free(&still);
    return ok;
}

static bool read_asset(td_bytes body, bool is_model, td_error *refusal) {
    tdi_arena arena = {.allocator = &tdi_heap};
    tdi_models models = {.arena = &arena};
    const char *name = is_model ? "parts/any.glb" : body.size % 2 ? "parts/any.png" : "parts/any.wav";
    tdi_path path = fair_path(name);
    tdi_medium medium = {.kind = tdi_media_kind_of(name), .name = "any"};
    bool ok = write_fair_file(name, body, refusal) &&
              (is_model ? tdi_models_add(&models, "any", path.text, "", refusal)
                        : tdi_media_add(&models, medium, path.text, refusal));
    tdi_models_free(&models);
    tdi_arena_free(&arena);
    return ok;
}

static bool read_model(td_bytes body, const char *text, td_error *refusal) {
    (void)text;
    return read_asset(body, true, refusal);
}

static bool read_medium(td_bytes body, const char *text, td_error *refusal) {
    (void)text;
    return read_asset(body, false, refusal);
}

// ---- Lines of text

// The market, after some play. It is only read.
static td_world *market(void) {
    static session s;
    if (!s.room) {
        open_session(&s, SESSION_VARIANTS - 1, (td_sink){0});
        play_honestly(&s, &(wiretap){0});
    }
    return s.room;
}

static bool read_condition(td_bytes body, const char *text, td_error *refusal) {
    (void)body;
    td_holds(market(), TD_GET(market(), td_seat(market(), 1), td_player).body, text);
    return td_world_check(market(), refusal);
}

static bool read_url(td_bytes body, const char *text, td_error *refusal) {
    (void)body;
    tdi_room_url url;
    bool ok = tdi_room_url_parse(&url, text, refusal);
    require_that(!ok || !*url.room || tdi_check_room_name(url.room, NULL), "a link names an impossible room");
    return ok;
}

// As a request's Host, Origin, Accept-Encoding and path, and as the flags that they are compared with.
static bool read_header(td_bytes body, const char *text, td_error *refusal) {
    (void)body, (void)refusal;
    tdi_hosts hosts = {&text, 1};
    tdi_origins origins = {&text, 1};
    require_that(tdi_hosts_include(&hosts, text) || !tdi_hosts_check(&hosts, NULL), "a host is not itself");
    tdi_origins_check(&origins, NULL);
    tdi_origins_include(&origins, text);
    tdi_accepts_brotli(text);
    tdi_channel_at(&(tdi_routes){.channels = &(tdi_channel){.path = "/room"}, .channel_count = 1}, text,
                   (char[TDI_MAX_HEADER]){0});
    return true;
}

static bool read_keys(td_bytes body, const char *text, td_error *refusal) {
    (void)body;
    tdi_keys keys = {0};
    bool ok = tdi_keys_parse(&keys, text, fairground_game(), refusal);
    for (int64_t step = 1; ok && step < INT64_MAX / 8; step *= 8) {
        require_that(tdi_keys_at(&keys, step).last_step >= step, "a span has ended before its step");
    }
    tdi_keys_free(&keys);
    return ok;
}

static bool read_source(td_bytes body, const char *text, td_error *refusal) {
    (void)body;
    tdi_writer amended = {.allocator = &tdi_heap};
    bool ok =
        tdi_add_to_game_block(&amended, text, &(tdi_game_addition){99, "new.h", "TD_USE_PLUGIN", "new"});
    require_that(!ok || amended.size > strlen(text), "adding to a source file has shortened it");
    tdi_writer_free(&amended);
    return ok || td_fail(refusal, TD_BAD_DATA, "it has no TD_GAME block");
}

// ---- The devtools' requests. A script's all go to one room.

static bool hear(void *refusal, td_bytes message, bool is_text) {
    cJSON *answer = is_text ? cJSON_ParseWithLength((const char *)message.data, message.size) : NULL;
    require_that(answer || !is_text, "the devtools have sent text that is not JSON");
    if (answer && strcmp(cJSON_GetObjectItem(answer, "type")->valuestring, "refused") == 0) {
        td_fail(refusal, TD_BAD_DATA, "%s", cJSON_GetObjectItem(answer, "message")->valuestring);
    }
    cJSON_Delete(answer);
    return true;
}

static size_t nothing_queued(void *context) {
    (void)context;
    return 0;
}

static bool read_requests(const script *cues, td_error *refusal) {
    uv_loop_t loop;
    tdi_venue venue = {.loop = &loop, .settings = TD_DEFAULTS(tdi_room_settings), .log.sink = nowhere()};
    tdi_rooms rooms = {.venue = &venue};
    tdi_devtools devtools = {0};
    require_that(uv_loop_init(&loop) == 0, "cannot make a loop");
    tdi_devtools_open(&devtools, &rooms);
    require(tdi_rooms_set_game(
                &rooms, TD_WORLD_DEF(.game = fairground_game(), .scene = "fair", .content = fair_content()),
                refusal),
            refusal);
    tdi_devtools_announce(&devtools,
                          &(tdi_build_news){.state = TDI_BUILD_READY, .name = "Fair", .edition = 1});
    tdi_viewer *viewer =
        tdi_viewer_open(&devtools, "", (struct tdi_viewer_outlet){refusal, hear, nothing_queued});
    for (uint32_t i = 0; i < cues->count && i < 16; i++) {
        tdi_viewer_receive(viewer, cues->items[i].body);
    }
    tdi_viewer_close(viewer);
    tdi_devtools_stop(&devtools);
    tdi_rooms_free(&rooms);
    uv_run(&loop, UV_RUN_NOWAIT);
    require_that(uv_loop_close(&loop) == 0, "a room has left its loop busy");
    tdi_devtools_free(&devtools);
    return refusal->status == TD_OK;
}

static bool play(const script *cues, td_error *refusal) {
    static parser *const parsers[] = {read_token,  read_claims, read_content,   read_still,
                                      read_model,  read_medium, read_condition, read_url,
                                      read_header, read_keys,   read_source};
    if (!cues->count) {
        return true;
    }
    cue first = cues->items[0];
    if (first.kind % KINDS == REQUEST) {
        return read_requests(cues, refusal);
    }
    char *text = text_of(first);
    bool ok = parsers[first.kind % KINDS](first.body, text, refusal);
    free(text);
    return ok;
}

// ---- Seeds

#define SOME_CLAIMS                                                                                      \
    "{\"sub\":\"ada\",\"name\":\"Ada\",\"exp\":2000,\"nbf\":10,\"room\":\"main\",\"tickets\":3,\"hue\":" \
    "\"red\"}"

static const struct {
    uint8_t kind;
    const char *text; // Requests are parted by line ends.
} TEXTS[] = {
    {CLAIMS, SOME_CLAIMS},
    {MODEL, "{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"uri\":\"data:,\"}],\"images\":[{\"uri\":\"./a/"
            "../%2e./assets\\\\owl.png?1\"}]}"},
    {CONDITION,
     "wallet.coins >= 5 && !fallen || stall.hue == 'red' && health.current < -20.5 || stall.prizes"},
    {CONDITION, "darts.readyAt != 3 && badge.motto || stall.takings > 1 && true"},
    {URL, "https://play.example.com:8443/games/?a=1&room=friday#top"},
    {URL, "ws://[::1]:8080/games/room/friday"},
    {HEADER, "https://games.example.com:443/"},
    {HEADER, "[::1]:80"},
    {HEADER, "gzip, br;q=0.5"},
    {HEADER, "/room/friday"},
    {KEYS, "w:60,w+space:1, yaw=1.5+input.pitch=1:10,none"},
    {SOURCE, "#include \"a.h\" // it\n#if 0\n'\n#endif\nTD_GAME(b) { /* \\\n */\n    TD_USE_PLUGIN(b, a, "
             "\"}\");\n}\n"},
    {REQUEST,
     "{\"type\":\"subscribe\",\"topics\":[\"entities\",\"colliders\",\"timings\",\"traffic\"],\"id\":7}\n"
     "{\"type\":\"watch\",\"entity\":\"4\"}\n{\"type\":\"line\",\"player\":0,\"latency\":50,\"loss\":1}\n"
     "{\"type\":\"load\",\"scene\":\"cellar\"}\n{\"type\":\"step\"}"},
    {REQUEST,
     "{\"type\":\"edit\",\"entity\":\"4\",\"trait\":\"badge\",\"fields\":{\"size\":2,\"favourite\":\"2\"}}\n"
     "{\"type\":\"add\",\"entity\":\"2\",\"behaviour\":\"spin\"}\n{\"type\":\"step\"}\n"
     "{\"type\":\"remove\",\"entity\":\"4\",\"trait\":\"transform\"}\n{\"type\":\"step\"}\n"
     "{\"type\":\"seek\",\"step\":1}\n{\"type\":\"rewind\"}\n{\"type\":\"pause\"}\n{\"type\":\"resume\"}"},
};

static void seed_text(script *cues, uint8_t kind, const char *text) {
    while (*text) {
        size_t length = kind == REQUEST ? strcspn(text, "\n") : strlen(text);
        add_cue(cues, kind, (td_bytes){(const uint8_t *)text, length});
        if (*text == '{') {
            learn_from(cJSON_ParseWithLength(text, length));
        }
        text += length + (text[length] != 0);
    }
}

static bool seed(script *cues, uint32_t n) {
    static const uint8_t kinds[] = {TOKEN, CONTENT, STILL, MODEL, MEDIUM};
    if (n < TDI_COUNT(TEXTS)) {
        seed_text(cues, TEXTS[n].kind, TEXTS[n].text);
        return true;
    }
    if (n - TDI_COUNT(TEXTS) == TDI_COUNT(kinds)) {
        return false;
    }
    uint8_t kind = kinds[n - TDI_COUNT(TEXTS)];
    tdi_writer body = {.allocator = &tdi_heap};
    if (kind == TOKEN) {
        sign(&body, SOME_CLAIMS);
    } else if (kind == CONTENT) {
        tdi_put(&body, fair_content().data, fair_content().size);
    } else if (kind == STILL) {
        tdi_put_still_head(&body, fair_content());
        tdi_image_write(market(), &body);
    } else {
        body = project_file(kind == MODEL ? "examples/street/assets/ramp.glb"
                                          : "examples/gravity/assets/gate.png");
    }
    add_written_cue(cues, kind, &body);
    return true;
}

const target rest_target = {"rest", seed, play, .is_timed = false};
