// What a page can ask of the devtools.
#include "dev/catalogue.h"
#include "dev/json.h"
#include "dev/listings.h"
#include "dev/viewer.h"
#include "files/values.h"
#include "scene/content.h"
#include "schema/record.h"
#include "step/runtime.h"

#include <math.h>

typedef struct request {
    tdi_viewer *viewer;
    tdi_at at;
    td_error *error;
    tdi_inspector *inspector; // These three are NULL while the room is not open.
    td_world *world;
    const tdi_runtime *runtime;
} request;

static bool read_member(const request *r, const char *key, tdi_at *member) {
    *member = tdi_member(&r->at, key);
    return member->value || tdi_refuse(&r->at, "it needs \"%s\"", key);
}

static bool read_text(const request *r, const char *key, const char **text) {
    tdi_at member;
    return read_member(r, key, &member) && tdi_read_text(&member, text);
}

static bool read_number(const request *r, const char *key, double least, double most, double *number) {
    tdi_at member;
    if (!read_member(r, key, &member) || !tdi_expect(&member, cJSON_IsNumber(member.value), "a number")) {
        return false;
    }
    *number = member.value->valuedouble;
    return (*number >= least && *number <= most) ||
           tdi_refuse(&member, "it must be from %.0f to %.0f", least, most);
}

static bool read_id(const tdi_at *at, td_entity *entity) {
    const char *id = "";
    *entity = TD_NONE;
    return cJSON_IsNull(at->value) ||
           (tdi_read_text(at, &id) && (tdi_parse_entity_id(id, entity, at->error) || tdi_locate(at)));
}

// ---- Looking

static bool subscribe(const request *r) {
    tdi_at topics;
    bool wanted[TDI_FEED_COUNT] = {0};
    if (!read_member(r, "topics", &topics) || !tdi_expect(&topics, cJSON_IsArray(topics.value), "a list")) {
        return false;
    }
    TDI_EACH_CHILD(item, &topics) {
        const char *topic = "";
        tdi_feed feed;
        if (!tdi_read_text(&item, &topic) || !tdi_feed_of_topic(topic, &feed, r->error)) {
            return false;
        }
        wanted[feed] = true;
    }
    wanted[TDI_FEED_OUTLINES] = wanted[TDI_FEED_COLLIDERS];
    for (tdi_feed feed = 0; feed < TDI_FEED_COUNT; feed++) {
        if (wanted[feed] && !r->viewer->topics[feed]) {
            r->viewer->feeds[feed] = (tdi_feed_state){0};
        }
        r->viewer->topics[feed] = wanted[feed];
    }
    return true;
}

static bool watch(const request *r) {
    tdi_at member;
    td_entity entity;
    if (!read_member(r, "entity", &member) || !read_id(&member, &entity)) {
        return false;
    }
    r->viewer->watched = entity;
    r->viewer->feeds[TDI_FEED_VALUES] = (tdi_feed_state){0};
    return true;
}

// ---- Changing the world

static bool check_present(const request *r) {
    return !r->inspector->is_in_past ||
           td_fail(r->error, TD_BAD_CALL,
                   "the past cannot be changed; rewind to this step, or go to the present");
}

static bool read_target(const request *r, td_entity *entity) {
    tdi_at member;
    return check_present(r) && read_member(r, "entity", &member) && read_id(&member, entity) &&
           (td_is_alive(r->world, *entity) || tdi_refuse(&member, "the room has no such entity"));
}

static const td_trait *read_trait(const request *r) {
    const char *name;
    const tdi_trait *trait =
        read_text(r, "trait", &name) ? tdi_game_trait(r->runtime->game, name, r->error) : NULL;
    return trait ? trait->declared : NULL;
}

// A file cannot point at an entity, and its models and media are checked as it is baked.
static bool read_field(const request *r, const tdi_at *member, const td_trait *trait, unsigned char *record,
                       td_field_set *passed) {
    int index = tdi_find_field(trait, member->value->string, NULL);
    const td_field *field =
        index >= 0 && trait->fields[index].arity == TD_ARITY_ONE ? &trait->fields[index] : NULL;
    if (field && field->type->kind == TD_KIND_ENTITY) {
        td_entity entity;
        bool ok = read_id(member, &entity);
        memcpy(record + field->offset, &entity, sizeof entity);
        tdi_add_to_set(passed, (uint32_t)index);
        return ok;
    }
    if (!tdi_read_field(member, trait, record, passed)) {
        return false;
    }
    const char *name =
        field && (field->is_model || field->media) ? tdi_load_string(record + field->offset) : "";
    return !*name ||
           (field->is_model ? tdi_content_model(r->runtime->content, name, &(tdi_model){0}, r->error)
                            : tdi_content_has_medium(r->runtime->content, field->media, name, r->error));
}

static bool submit(const request *r, td_entity entity, td_props props) {
    r->inspector->changes++;
    return tdi_timeline_edit(&r->inspector->timeline, entity, props, r->error);
}

static bool edit(const request *r) {
    td_entity entity;
    tdi_at fields;
    const td_trait *trait = read_target(r, &entity) ? read_trait(r) : NULL;
    if (!trait || !read_member(r, "fields", &fields) ||
        !tdi_expect(&fields, cJSON_IsObject(fields.value), "an object")) {
        return false;
    }
    TDI_RECORD(record, trait);
    td_field_set passed = {0};
    TDI_EACH_CHILD(member, &fields) {
        if (!read_field(r, &member, trait, record, &passed)) {
            return false;
        }
    }
    return submit(r, entity, (td_props){.trait = trait, .record = record, .passed = &passed});
}

static bool add(const request *r) {
    td_entity entity;
    const char *name;
    const tdi_behaviour *behaviour = read_target(r, &entity) && read_text(r, "behaviour", &name)
                                         ? tdi_game_behaviour(r->runtime->game, name, r->error)
                                         : NULL;
    return behaviour && submit(r, entity, (td_props){.trait = behaviour->def.trait});
}

static bool remove_trait(const request *r) {
    td_entity entity;
    const td_trait *trait = read_target(r, &entity) ? read_trait(r) : NULL;
    r->inspector->changes++;
    return trait && tdi_timeline_remove(&r->inspector->timeline, entity, trait, r->error);
}

static bool load(const request *r) {
    const char *name = TD_GET(r->world, TD_ROOT, td_current_scene).name;
    tdi_at scene = tdi_member(&r->at, "scene");
    return check_present(r) && tdi_read_text(&scene, &name) &&
           tdi_check_scene_name(r->runtime->game, r->runtime->content, name, r->error) &&
           submit(r, TD_ROOT, tdi_scene_loading(r->world, &name));
}

static bool set_line(const request *r) {
    double player;
    td_line quality = {0};
    if (!read_number(r, "player", 0, UINT32_MAX, &player) ||
        !read_number(r, "latency", 0, 2000, &quality.latency_ms) ||
        !read_number(r, "loss", 0, 90, &quality.loss_percent)) {
        return false;
    }
    tdi_room_set_line(r->inspector->room, (uint32_t)player, quality);
    return true;
}

// ---- Time

static bool pause_room(const request *r) {
    tdi_inspector_seek(r->inspector, tdi_inspector_shown_step(r->inspector));
    return true;
}

static bool step(const request *r) {
    int64_t next = tdi_inspector_shown_step(r->inspector) + 1;
    if (!r->inspector->is_in_past) {
        tdi_room_step(r->inspector->room);
    }
    tdi_inspector_seek(r->inspector, next);
    return true;
}

static bool seek(const request *r) {
    double number;
    if (!read_number(r, "step", -TDI_LARGEST_EXACT, TDI_LARGEST_EXACT, &number)) {
        return false;
    }
    tdi_inspector_seek(r->inspector, llround(number));
    return true;
}

static bool resume(const request *r) {
    tdi_inspector_resume(r->inspector);
    return true;
}

static bool rewind_room(const request *r) {
    return tdi_inspector_rewind(r->inspector, r->error);
}

// ---- Any request

#define KEYS(...)                 \
    (const char *const[]) {       \
        "type", "id", __VA_ARGS__ \
    }

static const struct kind {
    const char *type;
    bool (*carry_out)(const request *r);
    const char *const *keys;
    bool needs_room;
} KINDS[] = {
    {"subscribe", subscribe, KEYS("topics", NULL), false},
    {"watch", watch, KEYS("entity", NULL), false},
    {"edit", edit, KEYS("entity", "trait", "fields", NULL), true},
    {"add", add, KEYS("entity", "behaviour", NULL), true},
    {"remove", remove_trait, KEYS("entity", "trait", NULL), true},
    {"load", load, KEYS("scene", NULL), true},
    {"line", set_line, KEYS("player", "latency", "loss", NULL), true},
    {"pause", pause_room, KEYS(NULL), true},
    {"step", step, KEYS(NULL), true},
    {"seek", seek, KEYS("step", NULL), true},
    {"resume", resume, KEYS(NULL), true},
    {"rewind", rewind_room, KEYS(NULL), true},
};

static bool carry_out(const request *r) {
    tdi_suggestion suggestion = {0};
    if (!cJSON_IsObject(r->at.value)) {
        return td_fail(r->error, TD_BAD_DATA, "a request is a JSON object");
    }
    if (!read_text(r, "type", &suggestion.typed)) {
        return false;
    }
    for (const struct kind *kind = KINDS; kind < KINDS + TDI_COUNT(KINDS); kind++) {
        if (strcmp(kind->type, suggestion.typed) == 0) {
            return tdi_expect_keys(&r->at, kind->keys) &&
                   (r->inspector || !kind->needs_room ||
                    td_fail(r->error, TD_BAD_CALL, "the room is not running")) &&
                   kind->carry_out(r);
        }
        tdi_suggestion_offer(&suggestion, kind->type);
    }
    td_fail(r->error, TD_BAD_DATA, "there is no request '%.64s'", suggestion.typed);
    return tdi_error_suggest(r->error, &suggestion);
}

static void answer(tdi_viewer *viewer, const cJSON *id, const td_error *refusal) {
    tdi_writer *json = &viewer->devtools->message;
    bool has_id = cJSON_IsNumber(id) && isfinite(id->valuedouble);
    tdi_writer_clear(json);
    tdi_print(json, "{\"type\":\"%s\"", refusal ? "refused" : "done");
    if (has_id) {
        tdi_json_next(json, "\"id\":%.17g", id->valuedouble);
    }
    if (refusal) {
        tdi_json_text(json, "message", refusal->message);
    }
    tdi_print(json, "}");
    if (has_id || refusal) {
        tdi_viewer_send(viewer);
    }
}

// What the request has changed goes out before its answer.
void tdi_viewer_receive(tdi_viewer *viewer, td_bytes text) {
    td_error error = {0};
    cJSON *root = cJSON_ParseWithLength((const char *)text.data, text.size);
    request r = {viewer, {.value = root, .file = "request", .error = &error},
                 &error, tdi_viewer_inspector(viewer),
                 NULL,   NULL};
    if (r.inspector) {
        r.world = tdi_room_world(r.inspector->room);
        r.runtime = tdi_runtime_of(r.world);
    }
    bool is_done = carry_out(&r);
    for (uint32_t i = 0; is_done && i < viewer->devtools->viewers.count; i++) {
        tdi_viewer_publish(viewer->devtools->viewers.items[i], true);
    }
    answer(viewer, cJSON_GetObjectItemCaseSensitive(root, "id"), is_done ? NULL : &error);
    cJSON_Delete(root);
}
