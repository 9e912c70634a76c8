// Baked scenes: recording calls to tandem/scene.h, and making them again.
//
// Every call has one shape: a kind, a source, a name, and props that are a trait's name and its named form.
// A node's own fields are the props of the call that begins it, and its spawn props are calls that follow.
#include "scene/content.h"
#include "scene/declare.h"
#include "schema/named.h"
#include "schema/packed.h"
#include "schema/record.h"

#include <tandem/view.h>

// Stored in files: never renumber.
typedef enum call_kind {
    CALL_BEGIN = 1,
    CALL_END,
    CALL_USE,
    CALL_SPAWN_PROPS,
    CALL_INCLUDE,
    CALL_PREFAB, // Comes before the CALL_BEGIN that places it.
    CALL_SPRITES,
} call_kind;

TD_TRAIT(baked_node, "node", TD_BOOL(hasKey, false), TD_STRING(key, ""), TD_VEC3(position, 0, 0, 0),
         TD_QUAT(rotation), TD_STRING(model, ""), TD_STRING(part, ""));

// ---- Recording

static void bake(tdi_baker *baker, call_kind kind, td_source source, const char *name, td_props props) {
    if (baker->error.status != TD_OK) {
        return;
    }
    const tdi_trait *trait = props.trait && kind != CALL_BEGIN
                                 ? tdi_game_find_trait(baker->game, props.trait, &baker->error)
                                 : NULL;
    td_field_set passed;
    if (baker->error.status != TD_OK || !tdi_props_passed(props, &passed, &baker->error)) {
        tdi_error_prefix(&baker->error, "%s: ", tdi_where_of(source).text);
        return;
    }
    tdi_writer *calls = &baker->calls;
    tdi_put_u8(calls, (uint8_t)kind);
    tdi_put_string(calls, source.file ? tdi_where_of(source).text : "");
    tdi_put_string(calls, name);
    tdi_put_string(calls, trait ? tdi_stored_name(trait) : "");
    size_t section = tdi_begin_section(calls);
    if (props.trait) {
        tdi_put_named(calls, props.trait, props.record, passed);
    }
    tdi_end_section(calls, section);
    if (calls->failed) {
        tdi_out_of_memory(&baker->error);
    }
}

void tdi_bake_node_begin(tdi_baker *baker, const td_node_def *node) {
    baked_node fields = {node->key != NULL, node->key,   node->position,
                         node->rotation,    node->model, node->part};
    bake(baker, CALL_BEGIN, node->source, "", TD_WHOLE(baked_node, fields));
    const td_props spawn_props[] = {node->collider, node->body, node->authority};
    for (size_t i = 0; i < TDI_COUNT(spawn_props); i++) {
        if (spawn_props[i].trait) {
            bake(baker, CALL_SPAWN_PROPS, node->source, "", spawn_props[i]);
        }
    }
}

void tdi_bake_node_end(tdi_baker *baker) {
    bake(baker, CALL_END, (td_source){0}, "", (td_props){0});
}

void tdi_bake_use(tdi_baker *baker, td_props props, td_source source) {
    bake(baker, CALL_USE, source, "", props);
}

void tdi_bake_include(tdi_baker *baker, const char *name, td_props props, td_source source) {
    bake(baker, CALL_INCLUDE, source, name, props);
}

void tdi_bake_prefab_begin(tdi_baker *baker, const char *name, const td_node_def *node, td_props props) {
    bake(baker, CALL_PREFAB, node->source, name, props);
    tdi_bake_node_begin(baker, node);
}

void tdi_bake_sprites(tdi_baker *baker, const td_sprite *sprite, tdi_sprite_grid grid) {
    const td_trait *trait = TD_TRAIT_OF(td_sprite);
    tdi_writer *calls = &baker->calls;
    tdi_writer scratch = {.allocator = calls->allocator};
    tdi_put_u8(calls, CALL_SPRITES);
    for (int i = 0; i < 3; i++) {
        tdi_put_string(calls, ""); // No source, name or listed trait.
    }
    size_t section = tdi_begin_section(calls);
    tdi_put_named(calls, trait, sprite, tdi_differing_fields(&scratch, trait, sprite, trait->defaults));
    tdi_put(calls, (float[]){grid.column_step, grid.row_step}, 2 * sizeof(float));
    tdi_put_varint(calls, grid.columns);
    for (uint32_t i = 0; i < grid.count; i++) {
        tdi_put_varint(calls, grid.cells[i] - (i ? grid.cells[i - 1] : 0));
    }
    tdi_end_section(calls, section);
    calls->failed |= scratch.failed;
    tdi_writer_free(&scratch);
}

// ---- Playing

// Includes multiply what a small file declares.
enum { MOST_PLAYED_MIB = 512, MOST_PLAYED_TILES = 1000000 };

typedef struct call {
    call_kind kind;
    td_source source;
    const char *name, *trait;
    td_bytes values;
} call;

static call take_call(tdi_cursor *cursor) {
    call next = {.kind = (call_kind)tdi_take_u8(cursor)};
    const char *source = tdi_take_string(cursor);
    next.source.file = *source ? source : NULL;
    next.name = tdi_take_string(cursor);
    next.trait = tdi_take_string(cursor);
    next.values = tdi_take_section(cursor);
    return next;
}

static bool take_node(call begin, td_node_def *node) {
    baked_node fields = TD_DEFAULTS(baked_node);
    tdi_cursor cursor = tdi_cursor_over(begin.values);
    bool is_whole =
        begin.kind == CALL_BEGIN && tdi_take_named(&cursor, TD_TRAIT_OF(baked_node), &fields, NULL);
    *node = (td_node_def){.size = sizeof *node,
                          .key = fields.hasKey ? fields.key : NULL,
                          .position = fields.position,
                          .rotation = fields.rotation,
                          .model = fields.model,
                          .source = begin.source,
                          .part = *fields.part ? fields.part : NULL};
    return is_whole;
}

static bool draw_sprites(td_scene *scene, td_bytes values) {
    tdi_cursor cursor = tdi_cursor_over(values);
    td_sprite sprite = TD_DEFAULTS(td_sprite);
    float steps[2] = {0};
    tdi_take_named(&cursor, TD_TRAIT_OF(td_sprite), &sprite, NULL);
    tdi_take(&cursor, steps, sizeof steps);
    uint64_t columns = tdi_take_varint(&cursor);
    td_vec3 first = sprite.position;
    for (uint64_t cell = 0, i = 0; columns && cursor.left && !cursor.failed && tdi_is_declaring(scene); i++) {
        cell += tdi_take_varint(&cursor);
        if (++scene->baked_tiles > MOST_PLAYED_TILES) {
            tdi_scene_fail(scene, (td_source){0}, "the scene's maps draw more than %d tiles",
                           MOST_PLAYED_TILES);
        }
        // A room only checks a drawing, and these differ in nothing that it checks.
        if (i > 0 && !tdi_is_watched(scene->runtime)) {
            continue;
        }
        uint64_t row = cell / columns;
        sprite.position =
            td_v3_add(first, td_v3(steps[0] * (float)(cell % columns), steps[1] * (float)row, 0));
        td_scene_draw(scene, TD_WHOLE(td_sprite, sprite));
    }
    return columns && !cursor.failed;
}

// Returns false if the bytes are damaged.
static bool make_call(td_scene *scene, tdi_cursor *rest, call now, td_props props) {
    td_node_def node;
    switch (now.kind) {
    case CALL_BEGIN:
        return take_node(now, &node) && (td_node_begin(scene, &node), true);
    case CALL_PREFAB:
        return take_node(take_call(rest), &node) && (tdi_open_prefab(scene, now.name, &node, props), true);
    case CALL_END:
        td_node_end(scene);
        return true;
    case CALL_USE:
    case CALL_SPAWN_PROPS:
        tdi_add_props(scene, now.kind == CALL_USE ? TDI_FEATURE_USE : TDI_FEATURE_SPAWN, props, now.source);
        return true;
    case CALL_INCLUDE:
        td_include(scene, now.name, props, now.source);
        return true;
    case CALL_SPRITES:
        return draw_sprites(scene, now.values);
    default:
        return false;
    }
}

static bool make_call_with_props(td_scene *scene, tdi_cursor *rest, call now) {
    const tdi_trait *trait = tdi_schema_stored(scene->world->schema, now.trait);
    if (!trait) {
        tdi_game_trait(scene->runtime->game, now.trait, &scene->error);
        return !tdi_blame(scene, now.source);
    }
    TDI_RECORD(record, trait->declared);
    td_field_set passed;
    tdi_cursor cursor = tdi_cursor_over(now.values);
    return tdi_take_named(&cursor, trait->declared, record, &passed) &&
           make_call(scene, rest, now,
                     (td_props){.trait = trait->declared, .record = record, .passed = &passed});
}

static void weigh_call(td_scene *scene, call made) {
    bool has_begun = (made.kind == CALL_BEGIN || made.kind == CALL_PREFAB) && scene->depth;
    scene->baked_bytes += made.values.size + (has_begun ? strlen(tdi_nearest_node(scene)->path) : 0);
    if (scene->baked_bytes > (size_t)MOST_PLAYED_MIB << 20) {
        tdi_scene_fail(scene, made.source, "the scene's paths and props pass the limit of %d MiB",
                       MOST_PLAYED_MIB);
    }
}

void tdi_play_baked(td_scene *scene, td_bytes calls) {
    td_replicas(scene);
    tdi_cursor cursor = tdi_cursor_over(calls);
    while (cursor.left && tdi_is_declaring(scene)) {
        call now = take_call(&cursor);
        bool is_whole = !cursor.failed && (*now.trait ? make_call_with_props(scene, &cursor, now)
                                                      : make_call(scene, &cursor, now, (td_props){0}));
        if (!is_whole || cursor.failed) {
            tdi_scene_fail(scene, (td_source){0}, "the baked scene is damaged");
        }
        weigh_call(scene, now);
    }
}
