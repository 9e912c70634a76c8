#include "files/tiled/objects.h"

#include "base/hash.h"
#include "files/tiled/solids.h"
#include "files/tiled/tilesets.h"
#include "scene/declare.h"
#include "schema/record.h"

#include <math.h>

TD_TRAIT(corner_keys, "point", TD_F64(x, 0), TD_F64(y, 0));

bool tdi_read_object(const tdi_at *at, tdi_object *object) {
    object->keys = TD_DEFAULTS(tdi_object_keys);
    object->outline = TDI_RECTANGLE;
    const tdi_object_keys *keys = &object->keys;
    if (tdi_member(at, "template").value) {
        return tdi_unsupported(at, "an object template",
                               "detach it, or give a tile the class and the properties");
    }
    if (!tdi_tiled_read(at, (tdi_members){TD_TRAIT_OF(tdi_object_keys), &object->keys, "x y",
                                          "class polygon polyline properties text type"})) {
        return false;
    }
    const bool is[] = {[TDI_POINT] = keys->point,
                       [TDI_ELLIPSE] = keys->ellipse,
                       [TDI_CAPSULE] = keys->capsule,
                       [TDI_POLYGON] = tdi_member(at, "polygon").value != NULL,
                       [TDI_POLYLINE] = tdi_member(at, "polyline").value != NULL,
                       [TDI_TEXT] = tdi_member(at, "text").value != NULL,
                       [TDI_TILE] = keys->gid != 0};
    for (size_t i = 0; i < TDI_COUNT(is); i++) {
        object->outline = is[i] ? (tdi_outline_kind)i : object->outline;
    }
    return true;
}

const char *tdi_outline_word(const tdi_object *object) {
    static const char *const words[] = {"a rectangle", "a point",    "an ellipse",    "a capsule",
                                        "a polygon",   "a polyline", "a text object", "a tile"};
    return words[object->outline];
}

// ---- Keys

static const char *name_of(const tdi_at *object) {
    const char *name = cJSON_GetStringValue(tdi_member(object, "name").value);
    return name ? name : "";
}

// `uses` leads from the hash of each name to how many objects have it.
typedef bool visitor(tdi_tiled *map, const tdi_at *object, tdi_map *uses);

static bool count_name(tdi_tiled *map, const tdi_at *object, tdi_map *uses) {
    uint64_t hash = tdi_hash_text(name_of(object), 0);
    return tdi_map_put(&tdi_heap, uses, hash, tdi_map_get(uses, hash) == TDI_ABSENT ? 1 : 2) ||
           tdi_out_of_memory(map->error);
}

static bool give_key(tdi_tiled *map, const tdi_at *object, tdi_map *uses) {
    const char *name = name_of(object);
    double id = cJSON_GetNumberValue(tdi_member(object, "id").value);
    if (!(id >= 1 && id <= UINT32_MAX) || tdi_map_get(&map->key_by_id, (uint64_t)id) != TDI_ABSENT) {
        return tdi_refuse(object, "an object needs an \"id\" above 0 that no other has");
    }
    bool is_alone = *name && tdi_map_get(uses, tdi_hash_text(name, 0)) == 1;
    const char *key = is_alone ? name : tdi_tiled_text(map, "%s#%.0f", name, id);
    return (tdi_map_put(&tdi_heap, &map->key_by_id, (uint64_t)id, map->keys.count) &&
            TDI_PUSH(&tdi_heap, &map->keys, key)) ||
           tdi_out_of_memory(map->error);
}

static bool each_object(tdi_tiled *map, const tdi_at *layers, visitor *visit, tdi_map *uses) {
    bool ok = tdi_tiled_list(layers);
    TDI_EACH_CHILD(layer, layers) {
        tdi_at inner = tdi_member(&layer, "layers");
        tdi_at objects = tdi_member(&layer, "objects");
        ok = ok && each_object(map, &inner, visit, uses) && tdi_tiled_list(&objects);
        TDI_EACH_CHILD(object, &objects) {
            ok = ok && visit(map, &object, uses);
        }
    }
    return ok;
}

bool tdi_name_objects(tdi_tiled *map, const tdi_at *layers) {
    tdi_map uses = {0};
    bool ok = each_object(map, layers, count_name, &uses) && each_object(map, layers, give_key, &uses);
    tdi_map_free(&tdi_heap, &uses);
    return ok;
}

// ---- Classes

bool tdi_find_class(tdi_tiled *map, const tdi_at *at, const char *name, tdi_target *props) {
    const td_scene_def *prefab = tdi_find_prefab(map->bakery->game, name, map->error);
    if (!prefab) {
        return tdi_error_prefix(map->error, "its class must name a prefab, and ") || tdi_locate(at);
    }
    *props = (tdi_target){.trait = prefab->props};
    tdi_arena_clear(&map->records);
    return !props->trait ||
           (props->record =
                tdi_arena_copy(&map->records, props->trait->defaults, props->trait->record_size)) ||
           tdi_out_of_memory(map->error);
}

bool tdi_bake_class(tdi_tiled *map, const tdi_at *at, const char *name, const td_node_def *node,
                    const tdi_target *props) {
    if (props->trait && !tdi_check_fields(props->trait, props->record, props->passed, map->error)) {
        return tdi_locate(at);
    }
    tdi_bake_prefab_begin(map->baker, name, node, tdi_props_of(props));
    tdi_bake_node_end(map->baker);
    return true;
}

// ---- One object

typedef struct placing {
    tdi_tiled *map;
    const tdi_layer_look *look;
    tdi_at at;
    tdi_object object;
    tdi_tile tile; // If it is one.
    td_node_def node;
    td_vec3 size;
} placing;

// A right angle gives exact zeros, which keep a body that is turned by one level.
static double exactly(double sine) {
    return fabs(sine) < 1e-12 ? 0 : sine;
}

// A point that is given from the object's own position, before its rotation.
static td_vec3 point_of(const placing *p, double x, double y) {
    const tdi_object_keys *keys = &p->object.keys;
    double sine = exactly(sin(keys->rotation * M_PI / 180));
    double cosine = exactly(cos(keys->rotation * M_PI / 180));
    return tdi_tiled_point(p->map, p->look->x + keys->x + x * cosine - y * sine,
                           p->look->y + keys->y + x * sine + y * cosine);
}

static void place(placing *p) {
    tdi_object_keys *keys = &p->object.keys;
    const tdi_tile *tile = &p->tile;
    double x = keys->width / 2;
    double y = keys->height / 2;
    if (p->object.outline == TDI_TILE) {
        keys->width = keys->width ? keys->width : tile->width;
        keys->height = keys->height ? keys->height : tile->height;
        x = keys->width * (0.5 - tile->anchor_x + tile->offset_x / tile->width);
        y = keys->height * (0.5 - tile->anchor_y + tile->offset_y / tile->height);
    }
    double half = -keys->rotation * M_PI / 360;
    p->node.position = point_of(p, x, y);
    p->node.rotation = (td_quat){0, 0, (float)exactly(sin(half)), (float)exactly(cos(half))};
    p->size = tdi_tiled_size(p->map, keys->width, keys->height);
}

static bool offer_points(placing *p, const char *class_name, tdi_target *props) {
    tdi_at corners = tdi_member(&p->at, p->object.outline == TDI_POLYGON ? "polygon" : "polyline");
    int index = props->trait ? tdi_find_field(props->trait, "points", NULL) : -1;
    const td_field *field = index < 0 ? NULL : &props->trait->fields[index];
    uint32_t count = (uint32_t)cJSON_GetArraySize(corners.value);
    if (!field || field->arity != TD_ARITY_LIST || field->type->kind != TD_KIND_VEC3 ||
        count > field->capacity) {
        return tdi_refuse(&p->at,
                          "it is %s, so the props of '%s' need a list 'points' with room for %u td_vec3",
                          tdi_outline_word(&p->object), class_name, count);
    }
    TDI_EACH_CHILD(at, &corners) {
        corner_keys corner;
        if (!tdi_tiled_read(&at, (tdi_members){TD_TRAIT_OF(corner_keys), &corner, "x y", ""})) {
            return false;
        }
        td_vec3 point = point_of(p, corner.x, corner.y);
        memcpy((unsigned char *)props->record + tdi_item_offset(field, at.index), &point, sizeof point);
    }
    tdi_set_item_count(field, props->record, count);
    tdi_add_to_set(&props->passed, (uint32_t)index);
    return true;
}

static bool offer_flip(placing *p, const char *class_name, tdi_target *props, uint32_t bit,
                       const char *field) {
    return !(p->tile.flips & bit) || tdi_offer(props, field, &td_type_of_td_bool, &(bool){true}) ||
           tdi_refuse(&p->at, "it is flipped, so the props of '%s' need a boolean '%s'", class_name, field);
}

static bool bake_prefab(placing *p, const char *class_name) {
    tdi_target props = {0};
    if (!tdi_find_class(p->map, &p->at, class_name, &props)) {
        return false;
    }
    if (p->size.x > 0 && p->size.y > 0) {
        tdi_offer(&props, "size", &td_type_of_td_vec3, &p->size);
    }
    bool has_corners = p->object.outline == TDI_POLYGON || p->object.outline == TDI_POLYLINE;
    return (!has_corners || offer_points(p, class_name, &props)) &&
           offer_flip(p, class_name, &props, TDI_FLIPPED_X, "flipX") &&
           offer_flip(p, class_name, &props, TDI_FLIPPED_Y, "flipY") &&
           offer_flip(p, class_name, &props, TDI_FLIPPED_DIAGONALLY, "flipDiagonal") &&
           (!p->tile.entry.value || tdi_read_properties(p->map, &p->tile.entry, &props, 1)) &&
           tdi_read_properties(p->map, &p->at, &props, 1) &&
           tdi_bake_class(p->map, &p->at, class_name, &p->node, &props);
}

// A point, or a tile that is only drawn.
static bool bake_marker(placing *p) {
    bool is_drawn = p->object.outline == TDI_TILE && p->look->is_visible && p->object.keys.visible;
    td_sprite sprite;
    if (!tdi_read_properties(p->map, &p->at, NULL, 0) || !tdi_count_sprites(p->map, &p->at, is_drawn) ||
        (is_drawn && !tdi_tile_sprite(p->map, &p->tile, p->look, &sprite))) {
        return false;
    }
    tdi_bake_node_begin(p->map->baker, &p->node);
    if (is_drawn) {
        sprite.width = p->size.x;
        sprite.height = p->size.y;
        sprite.opacity *= p->object.keys.opacity;
        tdi_bake_sprites(p->map->baker, &sprite,
                         (tdi_sprite_grid){.columns = 1, .cells = &(uint32_t){0}, .count = 1});
    }
    tdi_bake_node_end(p->map->baker);
    return true;
}

static bool bake_wall(placing *p) {
    td_collider fields = TD_DEFAULTS(td_collider);
    tdi_target collider = {.record = &fields};
    if (!tdi_read_collider(p->map, &p->at, (tdi_target){0}, &collider)) {
        return false;
    }
    tdi_bake_solid(p->map, p->node, p->size, &collider);
    return (p->size.x > 0 && p->size.y > 0) ||
           tdi_refuse(&p->at, "a rectangle without a class needs an area");
}

static bool bake_object(tdi_tiled *map, const tdi_at *at, const tdi_layer_look *look) {
    uint32_t id = (uint32_t)tdi_member(at, "id").value->valuedouble;
    const char *title = *name_of(at) ? tdi_tiled_text(map, "object %u '%.32s'", id, name_of(at))
                                     : tdi_tiled_text(map, "object %u", id);
    placing p = {
        .map = map,
        .look = look,
        .at = tdi_tiled_call(
            map, &(tdi_at){.value = at->value, .file = map->scene->path, .error = map->error}, title),
        .node = {.size = sizeof p.node,
                 .key = map->keys.items[tdi_map_get(&map->key_by_id, id)],
                 .source = {tdi_tiled_text(map, "%s: %s", map->scene->title, title), 0}}};
    if (!tdi_read_object(&p.at, &p.object) ||
        (p.object.outline == TDI_TILE && !tdi_find_tile(map, &p.at, p.object.keys.gid, &p.tile))) {
        return false;
    }
    place(&p);
    const char *class_name =
        *tdi_tiled_class(&p.at) ? tdi_tiled_class(&p.at) : tdi_tiled_class(&p.tile.entry);
    if (p.object.outline == TDI_TEXT) {
        return tdi_unsupported(&p.at, tdi_outline_word(&p.object), "give a prefab the words as a property");
    }
    if (*class_name) {
        return bake_prefab(&p, class_name);
    }
    if (p.object.outline == TDI_POINT || p.object.outline == TDI_TILE) {
        return bake_marker(&p);
    }
    return p.object.outline == TDI_RECTANGLE
               ? bake_wall(&p)
               : tdi_unsupported(&p.at,
                                 tdi_tiled_text(map, "%s without a class", tdi_outline_word(&p.object)),
                                 "only a rectangle becomes a collider");
}

bool tdi_bake_objects(tdi_tiled *map, const tdi_at *layer, const tdi_layer_look *look) {
    tdi_at objects = tdi_member(layer, "objects");
    bool ok = true;
    TDI_EACH_CHILD(object, &objects) {
        ok = ok && bake_object(map, &object, look) && tdi_bakery_has_room(map->bakery, map->baker, layer);
    }
    return ok;
}
