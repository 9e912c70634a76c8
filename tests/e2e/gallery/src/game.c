// A game for the page's tests, which write its tandem.json and its models.
// Each page has exhibits of its own: F chooses the next, and E opens it. Once one is open, F takes it to its
// next act.
#include <tandem/tandem.h>

#define MARKUP "<img src=x onerror=\"alert(1)\"><b>Tom & Jerry</b>"

enum { CROWD = 10000, CROWD_ROW = 100, FAR = 100 };

// In the order of EXHIBITS in page-gallery.test.mjs.
enum { PLAIN, DRACO, MESHOPT, KTX2, VRM, CROWDS, DEFORMED, PARTS, SIGNS };

TD_TRAIT(Visit, "visit", TD_LOCAL, TD_U32(exhibit, 0), TD_U32(act, 0), TD_BOOL(isHeld, false));
TD_TRAIT(Stand, "stand", TD_LOCAL, TD_U32(number, 0));

static uint32_t stands_of(uint32_t exhibit) {
    return exhibit == CROWDS ? CROWD : 2;
}

// A crowd stands behind the camera, but for its first two.
static td_vec3 place_of(uint32_t number) {
    uint32_t row = number / CROWD_ROW;
    return number < 2 ? (td_vec3){(float)number * 4 - 3, 0, 0}
                      : (td_vec3){(float)(number % CROWD_ROW), 0, (float)row + 20};
}

static void open_exhibit(td_world *world, uint32_t exhibit) {
    for (uint32_t number = 0; number < stands_of(exhibit); number++) {
        td_entity stand = td_spawn(world);
        TD_SET(world, stand, Stand, .number = number);
        TD_SET(world, stand, td_transform, .position = place_of(number));
    }
}

// In the second act the first stand goes and the second rises. In the third, all go.
static void thin_out(td_world *world, uint32_t act) {
    TD_READ_EACH(world, it, TD_WITH(Stand, stand)) {
        if (act == 3 || stand->number == 0) {
            td_destroy(world, it.entity);
        } else if (stand->number == 1 || stand->number == CROWD - 1) {
            TD_SET(world, it.entity, td_transform, .position = {stand->number == 1 ? 1 : -3, 2, 0});
        }
    }
}

static void obeyKeys(const td_step *step) {
    td_world *world = step->world;
    td_input input = TD_GET(world, td_seat(world, td_local_player(world)), td_input);
    Visit visit = TD_GET(world, TD_ROOT, Visit);
    if (input.interact && visit.act == 0) {
        visit.act = 1;
        open_exhibit(world, visit.exhibit);
    } else if (input.action && !visit.isHeld && visit.act == 0) {
        visit.exhibit++;
    } else if (input.action && !visit.isHeld) {
        visit.act++;
        if (visit.exhibit == CROWDS || visit.act == 3) {
            thin_out(world, visit.act);
        }
    }
    visit.isHeld = input.action;
    TD_PUT(world, TD_ROOT, Visit, visit);
}

static void draw_visit(td_view *v) {
    Visit visit = TD_READ_OF(v, TD_ROOT, Visit);
    TD_DRAW(v, td_hud, .label = "Visit",
            .value = td_view_text(v, "%u.%u%s", visit.exhibit, visit.act, visit.isHeld ? " held" : ""),
            .corner = TD_TOP_RIGHT);
    TD_DRAW(v, td_shape, .size = {40, 20, 1}, .position = {0, 0, -3}, .color = 0);
}

static void draw_signs(td_view *v, bool is_first, uint32_t act) {
    TD_DRAW(v, td_hud, .label = is_first ? MARKUP : "Coins",
            .value = is_first ? MARKUP : td_view_text(v, "%u", act));
    if (is_first) {
        TD_DRAW(v, td_prompt, .text = MARKUP, .action = act == 1 ? "interact" : "jump");
    } else {
        TD_DRAW(v, td_bar, .fill = act == 1 ? 0.25F : -1, .position = {0, 1, 0});
    }
}

static void draw_parts(td_view *v, bool is_overridden) {
    if (is_overridden) {
        TD_DRAW(v, td_gltf_part, .path = "body", .position = {0, 2, 0}, .painted = true, .color = 0xff0000);
        TD_DRAW(v, td_gltf_part, .path = "mirrored", .hidden = true);
        TD_DRAW(v, td_gltf_part, .path = "no such node", .hidden = true);
    }
    TD_DRAW(v, td_gltf, .model = "pair");
}

static void draw_stand(td_view *v) {
    static const char *const MODELS[][2] = {[PLAIN] = {"pair", "pair"},
                                            [DRACO] = {"draco", "draco"},
                                            [MESHOPT] = {"meshopt", "meshopt"},
                                            [KTX2] = {"ktx2", "ktx2Twin"},
                                            [VRM] = {"vrm", "vrm"}};
    Visit visit = TD_READ_OF(v, TD_ROOT, Visit);
    uint32_t number = TD_READ(v, Stand).number;
    switch (visit.exhibit) {
    case CROWDS:
        TD_DRAW(v, td_gltf, .model = "stack");
        if (number < CROWD_ROW || number == CROWD - 1) {
            TD_DRAW(v, td_shape, .position = {0, 1.5F, 0}, .size = {0.6F, 0.6F, 0.1F},
                    .color = 0xff0000 + number % 32, .glow = 0.1F);
        }
        break;
    case DEFORMED:
        TD_DRAW(v, td_gltf, .model = number ? "morphed" : "skinned", .position = {-FAR, 0, 0},
                .clip = "away");
        break;
    case PARTS:
        draw_parts(v, number == 0 && visit.act == 1);
        break;
    case SIGNS:
        draw_signs(v, number == 0, visit.act);
        break;
    default:
        TD_DRAW(v, td_gltf, .model = MODELS[visit.exhibit][number]);
    }
}

TD_PLUGIN(gallery_plugin, b, .name = "gallery", .description = "Shows what the tests' keys ask for.") {
    TD_LIST_TRAIT(b, Visit);
    TD_LIST_TRAIT(b, Stand);
    TD_VIEW(b, Stand, draw_stand);
    TD_SYSTEM(b, TD_RULES, obeyKeys, .side = TD_CLIENT);
}

static void gallery(td_scene *s) {
    td_use_view(s, draw_visit);
    td_replicas(s);
}

TD_GAME(b) {
    TD_USE_PLUGIN(b, gallery_plugin);
    TD_SCENE(b, gallery);
}
