#include "files/tiled/map.h"

#include "files/tiled/objects.h"
#include "files/tiled/tile_layer.h"
#include "files/tiled/tilesets.h"

#include <string.h>

// Sprite layers between one of the map's layers and the next, which leaves room for the game's own.
#define LAYER_STRIDE 10

// clang-format off
TD_TRAIT(map_keys, "map",
         TD_U32(width, 0, TD_RANGE(1, TDI_MAX_MAP_CELLS, 1)), TD_U32(height, 0, TD_RANGE(1, TDI_MAX_MAP_CELLS, 1)),
         TD_U16(tilewidth, 0, TD_RANGE(1, 16384, 1)), TD_U16(tileheight, 0, TD_RANGE(1, 16384, 1)),
         TD_STRING(orientation, "orthogonal"), TD_BOOL(infinite, false), TD_STRING(class, ""));

// A `pixelsPerMetre` of 0 stands for a tile's width. `class` is for versions of Tiled in which a map has none.
TD_TRAIT(map_properties, "map",
         TD_F64(pixelsPerMetre, 0, TD_RANGE(0.01, 100000, 1)),
         TD_F32(depth, 2, TD_RANGE(TD_MIN_SIZE, TD_MAX_SIZE, 0.5)),
         TD_STRING(class, ""));

TD_TRAIT(layer_keys, "layer",
         TD_STRING(type, ""), TD_STRING(class, ""), TD_STRING(mode, "normal"),
         TD_I32(x, 0), TD_I32(y, 0), TD_U32(width, 0), TD_U32(height, 0),
         TD_F64(offsetx, 0, TD_RANGE(-TDI_MAX_MAP_PIXELS, TDI_MAX_MAP_PIXELS, 1)),
         TD_F64(offsety, 0, TD_RANGE(-TDI_MAX_MAP_PIXELS, TDI_MAX_MAP_PIXELS, 1)),
         TD_F64(parallaxx, 1), TD_F64(parallaxy, 1),
         TD_BOOL(visible, true), TD_F32(opacity, 1, TD_RANGE(0, 1, 0.1)), TD_STRING(tintcolor, "#ffffff"));
// clang-format on

static bool has_type(const tdi_at *at, const char *type) {
    const char *own = cJSON_GetStringValue(tdi_member(at, "type").value);
    return own && strcmp(own, type) == 0;
}

bool tdi_is_tiled_map(const tdi_at *root) {
    return tdi_ends_with(root->file, TDI_MAP_ENDING) || has_type(root, "map");
}

// ---- Layers

typedef struct layer_walk {
    tdi_tiled *map;
    uint32_t count;
    uint32_t first_of_objects; // The ordinal of the lowest object layer, or one past the last layer's.
} layer_walk;

static void find_first_of_objects(layer_walk *walk, const tdi_at *layers) {
    TDI_EACH_CHILD(layer, layers) {
        tdi_at inner = tdi_member(&layer, "layers");
        walk->count++;
        if (!walk->first_of_objects && has_type(&layer, "objectgroup")) {
            walk->first_of_objects = walk->count;
        }
        find_first_of_objects(walk, &inner);
    }
}

static td_color multiplied(td_color a, td_color b) {
    td_color product = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        product |= ((a >> shift & 0xff) * (b >> shift & 0xff) + 127) / 255 << shift;
    }
    return product;
}

static bool check_layer(const tdi_at *at, const layer_keys *keys) {
    return ((keys->parallaxx == 1 && keys->parallaxy == 1) ||
            tdi_unsupported(at, "a parallax factor", "draw a td_backdrop from the map's class")) &&
           (strcmp(keys->mode, "normal") == 0 || tdi_unsupported(at, "a blend mode", "choose Normal")) &&
           (!*keys->class ||
            tdi_unsupported(at, "a class on a layer", "give the layer its properties directly")) &&
           ((!keys->x && !keys->y) ||
            tdi_unsupported(at, "a layer's position in tiles", "give it an offset"));
}

static bool bake_layers(layer_walk *walk, const tdi_at *layers, const tdi_layer_look *group);

static bool bake_layer(layer_walk *walk, const tdi_at *layer, tdi_layer_look look) {
    tdi_tiled *map = walk->map;
    const char *name = cJSON_GetStringValue(tdi_member(layer, "name").value);
    tdi_at at =
        tdi_tiled_call(map, &(tdi_at){.value = layer->value, .file = map->scene->path, .error = map->error},
                       tdi_tiled_text(map, "layer '%.40s'", name ? name : ""));
    if (has_type(&at, "imagelayer")) {
        return tdi_unsupported(&at, "an image layer", "draw a td_backdrop from the map's class");
    }
    layer_keys keys = TD_DEFAULTS(layer_keys);
    td_color tint = 0;
    float alpha = 1;
    tdi_members members = {
        TD_TRAIT_OF(layer_keys), &keys, "type",
        "color compression data draworder encoding id layers locked name objects properties"};
    if (!tdi_tiled_read(&at, members) || !check_layer(&at, &keys) ||
        !tdi_tiled_color(&at, keys.tintcolor, &tint, &alpha)) {
        return false;
    }
    look.x += keys.offsetx;
    look.y += keys.offsety;
    look.is_visible &= keys.visible;
    look.opacity *= keys.opacity * alpha;
    look.tint = multiplied(look.tint, tint);
    look.ordinal = ++walk->count;
    look.order = (int16_t)(LAYER_STRIDE * ((int32_t)look.ordinal - (int32_t)walk->first_of_objects));
    if (has_type(&at, "tilelayer")) {
        return keys.width == map->columns && keys.height == map->rows
                   ? tdi_bake_tile_layer(map, &at, &look)
                   : tdi_refuse(&at, "it is %u by %u tiles, and the map is %u by %u", keys.width, keys.height,
                                map->columns, map->rows);
    }
    if (!has_type(&at, "objectgroup") && !has_type(&at, "group")) {
        return tdi_refuse(&at, "a layer of the type '%.40s' is not supported", keys.type);
    }
    tdi_at inner = tdi_member(&at, "layers");
    return tdi_read_properties(map, &at, NULL, 0) &&
           (has_type(&at, "group") ? bake_layers(walk, &inner, &look) : tdi_bake_objects(map, &at, &look));
}

static bool bake_layers(layer_walk *walk, const tdi_at *layers, const tdi_layer_look *group) {
    bool ok = true;
    TDI_EACH_CHILD(layer, layers) {
        ok = ok && bake_layer(walk, &layer, *group);
    }
    return ok;
}

static bool bake_all_layers(tdi_tiled *map, const tdi_at *layers) {
    layer_walk survey = {.map = map};
    find_first_of_objects(&survey, layers);
    if (survey.count > TDI_MAX_MAP_LAYERS) {
        return tdi_refuse(layers, "a map may have at most %d layers", TDI_MAX_MAP_LAYERS);
    }
    layer_walk walk = {map, 0, survey.first_of_objects ? survey.first_of_objects : survey.count + 1};
    return bake_layers(&walk, layers, &(tdi_layer_look){.is_visible = true, .opacity = 1, .tint = 0xffffff});
}

// ---- The map

static bool read_grid(tdi_tiled *map, const tdi_at *root, map_keys *keys) {
    tdi_members members = {TD_TRAIT_OF(map_keys), keys, "width height tilewidth tileheight",
                           "backgroundcolor compressionlevel editorsettings hexsidelength layers nextlayerid "
                           "nextobjectid parallaxoriginx parallaxoriginy properties renderorder skewx skewy "
                           "staggeraxis staggerindex tiledversion tilesets type version"};
    if (has_type(root, "tileset")) {
        return tdi_refuse(root, "this is a tileset, and not a map");
    }
    if (!tdi_tiled_read(root, members)) {
        return false;
    }
    map->columns = keys->width;
    map->rows = keys->height;
    map->cell_width = keys->tilewidth;
    map->cell_height = keys->tileheight;
    return (strcmp(keys->orientation, "orthogonal") == 0 ||
            tdi_unsupported(root, tdi_tiled_text(map, "the orientation '%.40s'", keys->orientation),
                            "a map must be orthogonal")) &&
           (!keys->infinite ||
            tdi_unsupported(root, "an infinite map", "untick Infinite in the map's properties")) &&
           (tdi_member(root, "layers").value || tdi_refuse(root, "the key 'layers' is missing"));
}

// A map with a class is placed as a rectangle over all of it would be.
static bool bake_own_class(tdi_tiled *map, const tdi_at *root, const map_keys *keys) {
    const char *name = *keys->class ? keys->class : tdi_string_property(root, "class");
    bool has_class = name && *name;
    map_properties own = TD_DEFAULTS(map_properties);
    tdi_target targets[] = {{.trait = TD_TRAIT_OF(map_properties), .record = &own}, {0}};
    if ((has_class && !tdi_find_class(map, root, name, &targets[1])) ||
        !tdi_read_properties(map, root, targets, TDI_COUNT(targets))) {
        return false;
    }
    map->pixels_per_metre = own.pixelsPerMetre ? own.pixelsPerMetre : map->cell_width;
    map->depth = own.depth;
    double width = map->columns * map->cell_width;
    double height = map->rows * map->cell_height;
    td_vec3 size = tdi_tiled_size(map, width, height);
    tdi_offer(&targets[1], "size", &td_type_of_td_vec3, &size);
    td_node_def node = {.size = sizeof node,
                        .key = "#map",
                        .position = tdi_tiled_point(map, width / 2, height / 2),
                        .source = {map->scene->title, 0}};
    return !has_class || tdi_bake_class(map, root, name, &node, &targets[1]);
}

bool tdi_bake_map(tdi_bakery *bakery, const tdi_json_scene *scene, tdi_baker *baker, const tdi_at *root) {
    tdi_tiled map = {.bakery = bakery,
                     .scene = scene,
                     .baker = baker,
                     .arena.allocator = &tdi_heap,
                     .records.allocator = &tdi_heap,
                     .error = root->error};
    map_keys keys = TD_DEFAULTS(map_keys);
    tdi_at tilesets = tdi_member(root, "tilesets");
    tdi_at layers = tdi_member(root, "layers");
    bool ok = read_grid(&map, root, &keys) && tdi_read_tilesets(&map, &tilesets) &&
              tdi_name_objects(&map, &layers) && bake_own_class(&map, root, &keys) &&
              bake_all_layers(&map, &layers);
    tdi_free_tilesets(&map);
    for (uint32_t i = 0; i < map.documents.count; i++) {
        cJSON_Delete(map.documents.items[i]);
    }
    TDI_FREE_ARRAY(&tdi_heap, &map.documents);
    TDI_FREE_ARRAY(&tdi_heap, &map.keys);
    tdi_map_free(&tdi_heap, &map.key_by_id);
    tdi_arena_free(&map.arena);
    tdi_arena_free(&map.records);
    return ok;
}
