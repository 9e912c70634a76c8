// The pieces of the puzzles. The coop plugin has all their rules, so each is a collider, a behaviour and a
// look.
#include "gravity.h"

TD_TRAIT(Piece, "piece", TD_VEC3(size, 1, 1, 2));
TD_TRAIT(Plate, "plate", TD_VEC3(size, 1, 0.25F, 2), TD_COLOR(color, 0xffffff));
TD_TRAIT(Gate, "gate", TD_VEC3(size, 1, 3, 2), TD_COLOR(color, 0xffffff),
         TD_LIST(td_string, plates, TD_MAX_DOOR_PLATES), TD_ENUM(td_door_needs, needs, TD_NEEDS_ANY));
TD_TRAIT(Owl, "owl", TD_VEC3(size, 1.5F, 1.5F, 2), TD_LIST(td_string, lines, 8));
TD_TRAIT(Crate, "crate", TD_ENUM(Who, who, SOL));

// ---- Shared: they answer at once to whoever touches them

static void draw_plate(td_view *v) {
    Plate plate = TD_READ(v, Plate);
    bool is_down = TD_READ(v, td_pressure_plate).triggered;
    td_vec3 foot = {0, -plate.size.y / 2, 0};
    SPRITE(v, .image = "things", .frame = FRAME_PLATE, .position = foot, .pivotY = 0, .width = plate.size.x,
           .layer = LAYER_FRONT);
    SPRITE(v, .image = "things", .frame = is_down ? FRAME_BUTTON_DOWN : FRAME_BUTTON_UP, .position = foot,
           .pivotY = 0, .width = plate.size.x, .color = plate.color, .layer = LAYER_THINGS);
    GLOW(v, .height = is_down ? 4 : 2, .color = plate.color, .opacity = 0.7F);
    TD_PLAY(v, td_sound, .sound = "plate", .pitch = is_down ? 1 : 0.75F, .range = EARSHOT);
}

// It is a sensor, so that a crate slides onto it.
static void plate(td_scene *s) {
    TD_ENTITY(s, .collider = TD_COLLIDER(.size = TD_GIVEN(s, Plate).size, .sensor = true)) {
        TD_USE(s, td_pressure_plate);
        td_use_view(s, draw_plate);
    }
}

static void draw_slab(td_view *v) {
    td_breakable_floor floor = TD_READ(v, td_breakable_floor);
    if (floor.broken) {
        TD_PLAY(v, td_sound, .sound = "crumble", .range = EARSHOT, .pitchSpread = 0.2F);
        TD_PLAY(v, td_particles, .count = 12, .area = {1, 0.3F, 0}, .velocity = {0, -3, 0}, .spread = 2,
                .size = 0.24F, .endSize = 0.12F, .color = 0xdba26f);
        return;
    }
    SPRITE(v, .image = "things", .frame = floor.cracked ? FRAME_CRACKED_SLAB : FRAME_SLAB,
           .frames = floor.cracked ? 2 : 1, .fps = 18, .width = TD_READ(v, Piece).size.x,
           .layer = LAYER_THINGS);
    if (floor.cracked) {
        TD_PLAY(v, td_sound, .sound = "crack", .range = EARSHOT, .pitchSpread = 0.2F);
    }
}

static void slab(td_scene *s) {
    TD_ENTITY(s, .collider = TD_COLLIDER(.size = TD_GIVEN(s, Piece).size)) {
        TD_USE(s, td_breakable_floor, .seconds = 0.45F);
        td_use_view(s, draw_slab);
    }
}

static void draw_gem(td_view *v) {
    if (!TD_READ(v, td_collectible).collected) {
        SPRITE(v, .image = "things", .frame = FRAME_GEM, .frames = 8, .fps = 8, .layer = LAYER_THINGS);
        GLOW(v, .height = 2.2F, .color = 0xffe27a, .opacity = 0.55F);
    }
}

static void gem(td_scene *s) {
    TD_ENTITY(s, .collider =
                     TD_COLLIDER(.shape = TD_COLLIDER_SPHERE, .size = {0.9F, 0.9F, 0.9F}, .sensor = true)) {
        TD_USE(s, td_collectible, .sound = "gem");
        td_use_view(s, draw_gem);
    }
}

static void owl(td_scene *s) {
    Owl given = TD_GIVEN(s, Owl);
    TD_ENTITY(s, .collider = TD_COLLIDER(.size = given.size, .sensor = true)) {
        TD_USE(s, td_storyteller, .lines = TD_LIST_FROM(td_storyteller, lines, given.lines), .range = 5,
               .sound = "hoot");
        SPRITE(s, .image = "owl", .frames = 8, .fps = 3, .height = 1.5F,
               .position = {0, -given.size.y / 2, 0}, .pivotY = 0, .layer = LAYER_SCENERY);
    }
}

// ---- Remote: the room decides

static void draw_gate(td_view *v) {
    enum { OPENING = 0, CLOSING = 5, FRAMES = 5 };
    Gate gate = TD_READ(v, Gate);
    bool is_open = TD_READ(v, td_door).open;
    SPRITE(v, .image = "gate", .frame = is_open ? OPENING : CLOSING, .frames = FRAMES, .fps = 36,
           .loop = false, .width = gate.size.x, .height = gate.size.y, .color = gate.color,
           .layer = LAYER_THINGS);
    TD_PLAY(v, td_sound, .sound = "gate", .pitch = is_open ? 1 : 0.8F, .range = EARSHOT);
}

static void gate(td_scene *s) {
    Gate given = TD_GIVEN(s, Gate);
    TD_ENTITY(s, .collider = TD_COLLIDER(.size = {0.75F * given.size.x, given.size.y, given.size.z})) {
        TD_USE(s, td_door, .plates = TD_LIST_FROM(td_door, plates, given.plates), .needs = given.needs);
        td_use_view(s, draw_gate);
    }
}

// ---- Local to the one who can push it, and remote to the other

// Nothing pushes it along z, and locking that too would cost it its friction.
static void crate(td_scene *s) {
    TD_ENTITY(s, .collider = TD_COLLIDER(.kind = TD_DYNAMIC, .size = {0.98F, 0.98F, 0.98F}, .mass = 12,
                                         .lockAxes = TD_ITEMS(td_lock, TD_LOCK_ROTATION_X, TD_LOCK_ROTATION_Y,
                                                              TD_LOCK_ROTATION_Z))) {
        TD_USE(s, td_box, .characterType = name_of(TD_GIVEN(s, Crate).who));
        SPRITE(s, .image = "things", .frame = FRAME_CRATE, .layer = LAYER_FRONT);
    }
}

TD_PLUGIN(puzzles_plugin, b, .name = "puzzles",
          .description = "Plates, gates, slabs, gems, owls and crates.") {
    TD_NEEDS(b, td_coop_plugin);
    TD_PREFAB(b, plate, .props = TD_TRAIT_OF(Plate));
    TD_PREFAB(b, slab, .props = TD_TRAIT_OF(Piece));
    TD_PREFAB(b, gem);
    TD_PREFAB(b, owl, .props = TD_TRAIT_OF(Owl));
    TD_PREFAB(b, gate, .props = TD_TRAIT_OF(Gate));
    TD_PREFAB(b, crate, .props = TD_TRAIT_OF(Crate));
}
