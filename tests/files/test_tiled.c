// Tiled maps: what each part becomes, and what is refused. JSON is written here with ' for ".
#include "files/bakery.h"
#include "scene/stage.h"
#include "support/play.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// clang-format off
TD_TRAIT(Thing, "thing",
         TD_VEC3(size, 9, 9, 9), TD_BOOL(flipX, false), TD_I32(count, 0, TD_RANGE(0, 10, 1)), TD_COLOR(tint, 0),
         TD_VEC3(goal, 0, 0, 0), TD_STRING(friend, ""), TD_LIST(td_string, words, 4), TD_LIST(td_vec3, points, 3));
// clang-format on

static void thing(td_scene *s) {
    TD_ENTITY(s) {
    }
}

static void bare(td_scene *s) {
    thing(s);
}

static void build(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_PREFAB(b, thing, .props = TD_TRAIT_OF(Thing));
    TD_PREFAB(b, bare);
}

// The map is 4 by 3 tiles of 16 pixels. Its tileset has 8: tile 1 is a half step, 2 is passed through, 3
// plays two frames, and 5 is a thing.
#define GRID "'type':'map','width':4,'height':3,'tilewidth':16,'tileheight':16"
#define SHEET                                                                                            \
    "'name':'set','image':'sheet.png','imagewidth':64,'imageheight':32,'tilewidth':16,'tileheight':16,'" \
    "tilecount':8"
#define TILES                                                                            \
    "'tiles':[{'id':1,'objectgroup':{'objects':[{'x':0,'y':8,'width':16,'height':8}]}}," \
    "{'id':2,'properties':[{'name':'solid','type':'bool','value':false}]},"              \
    "{'id':3,'animation':[{'tileid':3,'duration':250},{'tileid':4,'duration':250}]},"    \
    "{'id':5,'type':'thing','properties':[{'name':'count','value':2},{'name':'friend','value':'a'}]}]"
#define MAP_WITH(more, tileset, layers) \
    "{" GRID more ",'tilesets':[{'firstgid':1," tileset "}],'layers':[" layers "]}"
#define MAP(layers) MAP_WITH("", SHEET "," TILES, layers)
#define LAYER(more) "{'type':'tilelayer','name':'ground','width':4,'height':3," more "}"
#define CELLS(cells) LAYER("'data':[" cells "]")
#define FIRST(cell) "'data':[" cell ",0,0,0,0,0,0,0,0,0,0,0]"
#define OBJECTS(objects) "{'type':'objectgroup','name':'things','objects':[" objects "]}"
#define OBJECT(more) MAP(OBJECTS("{'id':7,'name':'it','x':16,'y':16," more "}"))
#define PROPERTY(property) OBJECT("'type':'thing','properties':[{" property "}]")

static struct {
    char folder[32];
    td_game *game;
    tdi_arena arena;
    tdi_bakery bakery;
    td_world *world;
    td_error error;
} the = {.folder = "/tmp/tandem-tiled-XXXXXX"};

static const char *const FILES[] = {"map.tmj", "sheet.png", "set.tsj"};

static void write_json(const char *name, const char *text) {
    char *json = strdup(text);
    for (char *quote = strchr(json, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    assert_true(tdi_replace_file(tdi_path_in(the.folder, name).text,
                                 (td_bytes){(uint8_t *)json, strlen(json)}, NULL));
    free(json);
}

static void unload(void) {
    td_world_destroy(the.world);
    the.world = NULL;
    tdi_bakery_free(&the.bakery);
    tdi_arena_clear(&the.arena);
}

static bool try_load(const char *map, td_role role) {
    unload();
    write_json("map.tmj", map);
    tdi_json_scene *scene = NULL;
    if (tdi_bakery_open(&the.bakery, the.game, the.folder, &the.arena, &the.error) &&
        (scene =
             tdi_bakery_scene_at(&the.bakery, tdi_path_in(the.folder, "map.tmj").text, true, &the.error)) &&
        tdi_bakery_finish(&the.bakery, &the.error)) {
        the.world = td_world_create(TD_WORLD_DEF(.game = the.game, .scene = scene->name, .role = role,
                                                 .content = tdi_written(&the.bakery.content)),
                                    &the.error);
    }
    return the.world != NULL;
}

static void load(const char *map) {
    if (!try_load(map, TD_ROLE_ALONE)) {
        fail_msg("%s", the.error.message);
    }
}

static td_entity at(const char *place) {
    td_entity entity = td_find_place(the.world, place);
    if (td_is_none(entity)) {
        fail_msg("nothing is at %s", place);
    }
    return entity;
}

static void assert_solid(const char *place, td_vec3 middle, float width, float height) {
    assert_near(TD_GET(the.world, at(place), td_transform).position, middle);
    assert_near(TD_GET(the.world, at(place), td_collider).size, td_v3(width, height, 2));
}

// All that is drawn, as JSON, until the next call.
static const char *picture(void) {
    static char json[1 << 14];
    tdi_stage *stage = tdi_stage_create(the.world, NULL);
    assert_true(tdi_stage_update(stage, NULL));
    const char *changes = tdi_stage_take_changes(stage);
    (void)snprintf(json, sizeof json, "%s", changes ? changes : "");
    tdi_stage_destroy(stage);
    return json;
}

static int count_of(const char *text, const char *part) {
    int count = 0;
    for (const char *found = strstr(text, part); found; found = strstr(found + 1, part)) {
        count++;
    }
    return count;
}

// ---- Tiles

TEST(tiles_are_drawn_and_merged_into_colliders_that_are_not) {
    load(MAP(CELLS("1,0,0,3, 1,0,2,2, 1,5,1,1")));
    assert_int_equal(td_entity_count(the.world), 3);
    assert_solid("layer1@0,0", td_v3(0.5f, 2, 0), 1, 2);
    assert_solid("layer1@2,1.5", td_v3(3, 1.25f, 0), 2, 0.5f);
    assert_solid("layer1@0,2", td_v3(2, 0.5f, 0), 4, 1);
    const char *drawn = picture();
    assert_int_equal(count_of(drawn, "\"kind\":"), 9);
    assert_int_equal(count_of(drawn, "\"kind\":\"sprite\""), 9);
    assert_contains(strstr(drawn, "\"frame\":4,"), "\"position\":[1.5,0.5,0],\"height\":1,\"width\":1");
    assert_string_equal(the.bakery.models.assets.items[0].url, "images/image.0.png");
}

TEST(every_encoding_reads_alike) {
    static const char *const maps[] = {
        MAP(CELLS("1,0,0,3,2147483650,0,2,2,1,5,1,1")),
        MAP(LAYER(
            "'encoding':'base64','data':'AQAAAAAAAAAAAAAAAwAAAAIAAIAAAAAAAgAAAAIAAAABAAAABQAAAAEAAAABAAAA'")),
        MAP(LAYER(
            "'encoding':'base64','compression':'zlib','data':'eJxjZEAAZiBmYmBoYIDQYMwIxKxQGoQBEDwAkw=='")),
        MAP(LAYER("'encoding':'base64','compression':'gzip','data':'"
                  "H4sIAAAAAAACA2NkQABmIGZiYGhggNBgzAjErFAahAH1b1YvMAAAAA=='")),
        MAP(LAYER("'encoding':'base64','compression':'zstd','data':'KLUv/"
                  "SAwDQEAqAEAAwAAAAIAAIACAAEAAAAFAQAAAAQAK7le5tIMfANY'")),
        MAP_WITH("", "'source':'set.tsj'", CELLS("1,0,0,3,2147483650,0,2,2,1,5,1,1")),
    };
    write_json("set.tsj", "{'type':'tileset'," SHEET "," TILES "}");
    load(maps[0]);
    uint64_t hash = td_world_hash(the.world);
    char *drawn = strdup(picture());
    for (size_t i = 1; i < TDI_COUNT(maps); i++) {
        load(maps[i]);
        assert_int_equal(td_world_hash(the.world), hash);
        assert_string_equal(picture(), drawn);
    }
    free(drawn);
    assert_contains(the.bakery.side_files.items[0], "set.tsj");
}

TEST(a_flipped_tile_takes_its_collision_along) {
    load(MAP(CELLS("1073741826,0,536870914,0, 0,0,0,0, 0,2684354562,0,0")));
    assert_solid("layer1@0,0", td_v3(0.5f, 2.75f, 0), 1, 0.5f);
    assert_solid("layer1@2.5,0", td_v3(2.75f, 2.5f, 0), 0.5f, 1);
    assert_solid("layer1@1,2", td_v3(1.25f, 0.5f, 0), 0.5f, 1);
    assert_contains(picture(), "\"flipX\":true,\"flipY\":false,\"flipDiagonal\":true");
}

TEST(a_layer_takes_its_look_from_its_groups_and_its_colliders_from_its_properties) {
    load(MAP_WITH(
        ",'properties':[{'name':'pixelsPerMetre','value':8},{'name':'_by','value':'anyone'}]",
        SHEET "," TILES,
        LAYER("'visible':false,'properties':[{'name':'sensor','value':true},{'name':'label','value':'lava'}]"
              "," FIRST("1")) "," OBJECTS("") ","
                                              "{'type':'group','offsetx':8,'opacity':0.5,'tintcolor':'#"
                                              "ff8000','layers':[" LAYER(
                                                  "'offsety':16,'opacity':0.5,'properties':[{'name':'solid','"
                                                  "value':false}]," FIRST("4")) "]}"));
    assert_int_equal(td_entity_count(the.world), 1);
    assert_solid("layer1@0,0", td_v3(1, 5, 0), 2, 2);
    td_collider lava = TD_GET(the.world, at("layer1@0,0"), td_collider);
    assert_true(lava.sensor && strcmp(lava.label, "lava") == 0);
    const char *drawn = picture();
    assert_int_equal(count_of(drawn, "\"kind\":"), 1);
    assert_contains(drawn, "\"frame\":3,\"frames\":2,\"fps\":4,");
    assert_contains(drawn, "\"position\":[2,3,0],\"height\":2,");
    assert_contains(drawn, "\"color\":\"#ff8000\",\"opacity\":0.25,\"layer\":20");
}

TEST(a_collection_of_images_draws_a_large_tile_from_its_cells_corner) {
    load(MAP_WITH("",
                  "'tilewidth':64,'tileheight':32,'tilecount':1,'tileoffset':{'x':4,'y':0},"
                  "'tiles':[{'id':9,'image':'sheet.png','imagewidth':64,'imageheight':32}]",
                  LAYER(FIRST("10"))));
    assert_contains(picture(), "\"region\":[0,0,64,32],\"position\":[2.25,3,0],\"height\":2,\"width\":4");
}

TEST(a_large_map_bakes_to_about_a_byte_a_tile) {
    enum { SIDE = 100 };
    tdi_writer map = {.allocator = &tdi_heap};
    tdi_print(
        &map,
        "{'type':'map','width':%d,'height':%d,'tilewidth':16,'tileheight':16,'tilesets':[{'firstgid':1," SHEET
        "}],'layers':[{'type':'tilelayer','width':%d,'height':%d,'data':[1",
        SIDE, SIDE, SIDE, SIDE);
    for (uint64_t seed = 1, i = 1; i < SIDE * SIDE; i++) {
        tdi_print(&map, ",%u", 1 + roll(&seed, 8));
    }
    tdi_print(&map, "]}]}");
    assert_true(try_load(tdi_written_text(&map), TD_ROLE_ROOM));
    tdi_writer_free(&map);
    assert_int_equal(td_entity_count(the.world), 1);
    assert_in_range(the.bakery.content.size, SIDE * SIDE, SIDE * SIDE + 2000);
}

// ---- Objects

static const char RICH[] = MAP_WITH(
    ",'class':'thing','properties':[{'name':'count','type':'int','value':1}]", SHEET "," TILES,
    LAYER(FIRST("2")) "," OBJECTS(
        "{'id':1,'name':'door','class':'thing','x':16,'y':8,'width':32,'height':16,'rotation':90,'properties'"
        ":["
        "{'name':'tint','type':'color','value':'#ff102030'},{'name':'goal','value':'1, 2.5, -3'},"
        "{'name':'friend','type':'object','value':3},{'name':'words.1','value':'one\\r\\ntwo'},"
        "{'name':'words.2','type':'list','value':[{'type':'object','value':4}]}]},"
        "{'id':2,'name':'twin','gid':2147483654,'x':16,'y':32,'width':32,'height':16,"
        "'properties':[{'name':'count','value':3}]},"
        "{'id':3,'name':'twin','type':'thing','x':32,'y':16,'polyline':[{'x':0,'y':0},{'x':16,'y':-8}]},"
        "{'id':4,'name':'mark','point':true,'x':8,'y':40},"
        "{'id':5,'x':0,'y':0,'width':64,'height':8,'properties':[{'name':'friction','value':0}]},"
        "{'id':6,'gid':8,'x':0,'y':48,'width':32,'height':32}"));

TEST(an_object_is_its_class_with_its_place_size_and_properties) {
    load(RICH);
    td_transform pose = TD_GET(the.world, at("door"), td_transform);
    Thing door = TD_GET(the.world, at("door"), Thing);
    assert_near(pose.position, td_v3(0.5f, 1.5f, 0));
    assert_near(td_quat_rotate(pose.rotation, td_v3(1, 0, 0)), td_v3(0, -1, 0));
    assert_near(door.size, td_v3(2, 1, 2));
    assert_near(door.goal, td_v3(1, 2.5f, -3));
    assert_int_equal(door.tint, 0x102030);
    assert_string_equal(door.friend, "twin#3");
    assert_int_equal(door.words.count, 3);
    assert_string_equal(door.words.items[1], "two");
    assert_string_equal(door.words.items[2], "mark");

    Thing tile = TD_GET(the.world, at("twin#2"), Thing);
    assert_near(TD_GET(the.world, at("twin#2"), td_transform).position, td_v3(2, 1.5f, 0));
    assert_true(tile.flipX && tile.count == 3 && strcmp(tile.friend, "a") == 0);

    Thing line = TD_GET(the.world, at("twin#3"), Thing);
    assert_true(line.points.count == 2 && line.size.x == 9);
    assert_near(line.points.items[1], td_v3(3, 2.5f, 0));

    Thing map = TD_GET(the.world, at("#map"), Thing);
    assert_true(map.count == 1 && map.size.x == 4 && map.size.y == 3);
}

TEST(an_object_without_a_class_is_a_marker_a_wall_or_a_picture) {
    load(RICH);
    assert_near(TD_GET(the.world, at("mark"), td_transform).position, td_v3(0.5f, 0.5f, 0));
    assert_solid("#5", td_v3(2, 2.75f, 0), 4, 0.5f);
    assert_true(TD_GET(the.world, at("#5"), td_collider).friction == 0);
    assert_near(TD_GET(the.world, at("#6"), td_transform).position, td_v3(1, 1, 0));
    assert_contains(strstr(picture(), "\"frame\":7,"), "\"height\":2,\"width\":2");
}

// ---- Refusals

TEST(what_is_not_supported_is_refused_by_name) {
    static const char *const cases[][2] = {
        {MAP_WITH(",'orientation':'isometric'", SHEET, ""), "the orientation 'isometric' is not supported"},
        {MAP_WITH(",'infinite':true", SHEET, ""), "an infinite map"},
        {MAP_WITH(",'hyperspace':1", SHEET, ""), "the key 'hyperspace' is not supported"},
        {MAP_WITH(",'properties':[{'name':'pixelsPerMeter','value':8}]", SHEET, ""),
         "did you mean 'pixelsPerMetre'"},
        {"{'type':'tileset'," SHEET "}", "this is a tileset"},
        {"{'type':'map','width':4}", "the key 'height' is missing"},
        {"{'type':'map','width':4000,'height':4000,'tilewidth':1,'tileheight':1,'layers':["
         "{'type':'tilelayer','width':4000,'height':4000}]}",
         "at most 4194304 cells"},
        {MAP_WITH("", "'source':'set.tsx'", ""), "the XML tileset set.tsx"},
        {MAP_WITH("", "'source':'gone.tsj'", ""), "gone.tsj"},
        {MAP_WITH("", SHEET ",'transparentcolor':'#ff00ff'", ""), "tileset 'set': a transparent colour"},
        {MAP_WITH("", SHEET ",'tilerendersize':'grid'", ""), "tile render size"},
        {MAP_WITH("",
                  "'image':'sheet.png','imagewidth':32,'imageheight':32,'tilewidth':16,'tileheight':16,'"
                  "tilecount':4",
                  LAYER(FIRST("1"))),
         "sheet.png is 64 by 32 pixels, and was 32 by 32"},
        {MAP_WITH("",
                  SHEET
                  ",'tiles':[{'id':0,'animation':[{'tileid':0,'duration':9},{'tileid':2,'duration':9}]}]",
                  LAYER(FIRST("1"))),
         "tile 0: this animation"},
        {MAP_WITH("", SHEET ",'tiles':[{'id':0,'objectgroup':{'objects':[{'x':0,'y':0,'polygon':[]}]}}]",
                  LAYER(FIRST("1"))),
         "a polygon as a tile's collision"},
        {MAP("{'type':'imagelayer','name':'sky'}"), "layer 'sky': an image layer"},
        {MAP(LAYER("'parallaxx':0.5," FIRST("0"))), "layer 'ground': a parallax factor"},
        {MAP(LAYER("'mode':'add'," FIRST("0"))), "a blend mode"},
        {MAP(LAYER("'properties':[{'name':'soild','value':false}]," FIRST("0"))), "did you mean 'solid'"},
        {MAP(LAYER("'properties':[{'name':'size','value':'1,1,1'}]," FIRST("0"))),
         "'size' comes from the map"},
        {MAP(LAYER(FIRST("9"))), "the tile 9, which none"},
        {MAP(LAYER(FIRST("6"))), "the class 'thing'"},
        {MAP(LAYER(FIRST("1.5"))), "data[0]: expected a tile's number"},
        {MAP(CELLS("1,1")), "it has 2 tiles, and the layer has room for 12"},
        {MAP(LAYER("'encoding':'base64','data':'!'")), "not base64"},
        {MAP(LAYER("'encoding':'base64','data':'AAAA'")), "not uncompressed data"},
        {MAP(LAYER("'encoding':'base64','compression':'zlib','data':'"
                   "eJxjZEAAZiBmYmBoYIDQYMwIxKxQGoZJUQ8AO9gBJQ=='")),
         "not zlib data"},
        {MAP(LAYER("'encoding':'base64','compression':'zstd','data':'AAAA'")), "not zstd data"},
        {MAP(LAYER("'encoding':'base64','compression':'lzma','data':''")), "the compression 'lzma'"},
        {OBJECT("'type':'thnig'"),
         "object 7 'it': its class must name a prefab, and there is no prefab 'thnig'; did you"},
        {OBJECT("'template':'door.tj'"), "an object template"},
        {OBJECT("'text':{'text':'Hello'}"), "a text object"},
        {OBJECT("'ellipse':true,'width':8,'height':8"), "an ellipse without a class"},
        {OBJECT("'type':'bare','polygon':[{'x':0,'y':0}]"), "need a list 'points'"},
        {OBJECT("'gid':1073741830"), "need a boolean 'flipY'"},
        {OBJECT("'type':'bare','properties':[{'name':'count','value':1}]"),
         "nothing here takes the property 'count'"},
        {PROPERTY("'name':'count','value':11"), "object 7 'it': count: "},
        {PROPERTY("'name':'count','value':'many'"), "expected a whole number"},
        {PROPERTY("'name':'tint','value':'#80ffffff'"), "a translucent colour"},
        {PROPERTY("'name':'friend','type':'object','value':99"), "the object 99, which is not on the map"},
        {PROPERTY("'name':'words','value':'a\\nb\\nc\\nd\\ne'"), "at most 4 items"},
        {MAP(OBJECTS("{'id':1,'x':0,'y':0},{'id':1,'x':0,'y':0}")), "that no other has"},
    };
    for (size_t i = 0; i < TDI_COUNT(cases); i++) {
        if (try_load(cases[i][0], TD_ROLE_ALONE)) {
            fail_msg("it loaded, and should have said: %s", cases[i][1]);
        }
        assert_contains(the.error.message, "map.tmj: ");
        assert_contains(the.error.message, cases[i][1]);
    }
}

// Loads the map with each value below `parent` left out, and then as each wrong thing.
static int spoil_each(const cJSON *root, cJSON *parent) {
    static const char *const wrong[] = {NULL, "null", "-1e300", "\"x\"", "[{}]", "{\"a\":[]}"};
    int refused = 0;
    for (cJSON *child = parent->child; child; child = child->next) {
        refused += spoil_each(root, child);
        cJSON kept = *child;
        for (size_t i = 0; i < TDI_COUNT(wrong); i++) {
            char other_key[] = "_";
            child->type = cJSON_Raw;
            child->valuestring = (char *)(wrong[i] ? wrong[i] : "0");
            child->string = wrong[i] || !kept.string ? kept.string : other_key;
            char *json = cJSON_PrintUnformatted(root);
            if (!try_load(json, TD_ROLE_ROOM)) {
                assert_contains(the.error.message, "map.tmj");
                refused++;
            }
            free(json);
        }
        *child = kept;
    }
    return refused;
}

TEST(no_damaged_value_gets_past_the_sanitizers_or_goes_unplaced) {
    write_json("map.tmj", RICH);
    cJSON *root = tdi_document_read(tdi_path_in(the.folder, "map.tmj").text, NULL);
    assert_true(spoil_each(root, root) > 500);
    cJSON_Delete(root);
}

static int set_up(void **state) {
    (void)state;
    static const uint8_t png_start[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x40\0\0\0\x20";
    the.arena.allocator = the.bakery.content.allocator = &tdi_heap;
    the.game = td_game_create(TD_GAME_DEF(build), NULL);
    return !the.game || !mkdtemp(the.folder) ||
           !tdi_replace_file(tdi_path_in(the.folder, "sheet.png").text,
                             (td_bytes){png_start, sizeof png_start}, NULL);
}

static int tear_down(void **state) {
    (void)state;
    unload();
    tdi_arena_free(&the.arena);
    td_game_destroy(the.game);
    for (size_t i = 0; i < TDI_COUNT(FILES); i++) {
        unlink(tdi_path_in(the.folder, FILES[i]).text);
    }
    return rmdir(the.folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_are_drawn_and_merged_into_colliders_that_are_not),
        cmocka_unit_test(every_encoding_reads_alike),
        cmocka_unit_test(a_flipped_tile_takes_its_collision_along),
        cmocka_unit_test(a_layer_takes_its_look_from_its_groups_and_its_colliders_from_its_properties),
        cmocka_unit_test(a_collection_of_images_draws_a_large_tile_from_its_cells_corner),
        cmocka_unit_test(a_large_map_bakes_to_about_a_byte_a_tile),
        cmocka_unit_test(an_object_is_its_class_with_its_place_size_and_properties),
        cmocka_unit_test(an_object_without_a_class_is_a_marker_a_wall_or_a_picture),
        cmocka_unit_test(what_is_not_supported_is_refused_by_name),
        cmocka_unit_test(no_damaged_value_gets_past_the_sanitizers_or_goes_unplaced),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
