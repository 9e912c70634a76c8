// What the game's views draw. It reads no glTF: a few solids, fitted to a model's bounds, stand in for it.
#include "street.h"

typedef enum form { NOTHING, BOX, WALLS, ROOF, SPIRE, POST, CONE, BALL, FLAGSTONES } form;

// Each measure is a fraction of the model's. A model faces +z.
typedef struct piece {
    form form;
    td_color color;
    float width, from, to; // Across, and the heights of its foot and its top.
    float x, z;            // Off the middle.
} piece;

// clang-format off
#define HOUSE(walls, roof, eaves) \
    {{WALLS, walls, 0.86F, 0, eaves, 0, 0}, {ROOF, roof, 0.94F, eaves, 0.95F, 0, 0}, \
     {BOX, 0xd8ccc0, 0.11F, 0.82F, 1, 0.22F, -0.12F}}
#define TREE(dark, light) \
    {{POST, 0x7a5238, 0.12F, 0, 0.5F, 0, 0}, {BALL, dark, 0.6F, 0.5F, 0.7F, -0.2F, 0}, \
     {BALL, dark, 0.55F, 0.5F, 0.7F, 0.22F, 0.05F}, {BALL, light, 0.66F, 0.7F, 0.9F, 0, 0}}
#define WALKER(coat, skin, hat) \
    {{BALL, coat, 1.15F, 0, 0.6F, 0, 0}, {BALL, skin, 0.75F, 0.6F, 1, 0, 0.15F}, \
     {BALL, hat, 0.66F, 0.9F, 1.1F, 0, -0.1F}}

static const struct look {
    const char *model;
    piece pieces[4];
} LOOKS[] = {
    {"coralHouse", HOUSE(0xf0a48c, 0x7a80ad, 0.6F)},
    {"blueHouse", HOUSE(0xa3c4dc, 0xd8705a, 0.6F)},
    {"cottage", HOUSE(0xf6dc9c, 0xc86858, 0.45F)},
    {"tower", {{WALLS, 0xf0d9b5, 0.9F, 0, 0.7F, 0, 0}, {SPIRE, 0x5aaba8, 1, 0.7F, 1, 0, 0}}},
    {"tree", TREE(0x4f9552, 0x69b05c)},
    {"cherry", TREE(0xe896b4, 0xf9c0d0)},
    {"redWalker", WALKER(0xee6450, 0xf6c9a4, 0xffc65c)},
    {"blueWalker", WALKER(0x4a86dc, 0xb57b54, 0xf2705c)},
    {"greenWalker", WALKER(0x45ad84, 0xe3ab80, 0xa58be0)},
    {"slime", {{BALL, 0xa58be0, 1.1F, 0, 1, 0, 0}, {BALL, 0x32283a, 0.16F, 0.4F, 0.6F, -0.2F, 0.3F},
               {BALL, 0x32283a, 0.16F, 0.4F, 0.6F, 0.2F, 0.3F}}},
    {"paving", {{FLAGSTONES, 0xd8c6b4, 1, 0, 0.1F, 0, 0}}},
    {"hedge", {{BOX, 0x4f9552, 1, 0, 0.8F, 0, 0}}},
    {"planter", {{POST, 0xcfc2b6, 1, 0, 0.4F, 0, 0}, {BALL, 0x5aa35a, 0.8F, 0.4F, 0.8F, 0, 0},
                 {BALL, 0xf27a8c, 0.22F, 0.7F, 1, -0.15F, 0}, {BALL, 0xffe08a, 0.2F, 0.7F, 1, 0.15F, 0.12F}}},
    {"bench", {{BOX, 0xb97d4e, 1, 0.2F, 0.5F, 0, 0}}},
    {"crate", {{BOX, 0xcf9662, 1, 0, 1, 0, 0}}},
    {"chest", {{BOX, 0x9c5f3a, 1, 0, 0.7F, 0, 0}, {BOX, 0xffbf3c, 0.9F, 0.7F, 1, 0, 0}}},
    {"bales", {{BOX, 0xe8c470, 1, 0, 1, 0, 0}}},
    {"coin", {{BALL, 0xf0a020, 1, 0, 1, 0, 0}, {BALL, 0xffd95c, 0.6F, 0, 1, 0, 0}}},
    {"islet", {{POST, 0x8a6a50, 0.9F, 0, 0.8F, 0, 0}, {POST, 0x7fc068, 1, 0.8F, 1, 0, 0}}},
    {"lift", {{BOX, 0x4f9f9c, 1, 0, 1, 0, 0}}},
    {"signpost", {{POST, 0x7a5238, 0.15F, 0, 0.7F, 0, 0}, {BOX, 0xcf9662, 1, 0.6F, 1, 0, 0}}},
    {"bunting", {{.form = NOTHING}}},
    {"countryside", {{.form = NOTHING}}},
    {NULL, {{BOX, 0xe6dacd, 1, 0, 1, 0, 0}}}, // Any other.
};
// clang-format on

// One drawing, ready to be painted in its turn.
typedef struct thing {
    bounds box;
    const struct look *look; // Of a model. A shape is one piece:
    piece shape;
    float opacity;
    bool glows, is_flat;
    float nearness;
} thing;

static td_transform placed(td_transform frame, td_vec3 position, td_quat rotation) {
    return td_transform_compose(frame, (td_transform){position, rotation});
}

static void paint_flagstones(const canvas *c, bounds box, td_color color) {
    enum { ROWS = 8, COLUMNS = 6 };
    paint_prism(c, box, 4, 1, 1, color_of(color - 0x1c1c16, 1));
    for (int row = 0; row < ROWS; row++) {
        for (int column = -(row % 2); column < COLUMNS; column++) {
            float left = SDL_max(column + row % 2 * 0.5F, 0);
            float right = SDL_min(column + row % 2 * 0.5F + 1, COLUMNS);
            td_vec3 middle = {((left + right) / 2 / COLUMNS - 0.5F) * box.size.x, 0,
                              ((row + 0.5F) / ROWS - 0.5F) * box.size.z};
            bounds stone = {placed(box.frame, middle, td_quat_identity()),
                            {(right - left) / COLUMNS * box.size.x - 0.1F, 0, box.size.z / ROWS - 0.1F}};
            paint_prism(c, stone, 4, 1, 1, color_of(color - 0x040403 * ((row * 5 + column * 3 + 4) % 4), 1));
        }
    }
}

// With a row of lit windows to each storey, on the sides that face south.
static void paint_walls(const canvas *c, bounds box, td_color color) {
    paint_prism(c, box, 4, 1, 1, color_of(color, 1));
    int storeys = (int)(box.size.y / 2.4F);
    for (int side = 0; side < 4; side++) {
        td_transform wall =
            placed(box.frame, td_v3(0, -box.size.y / 2, 0), td_quat_from_yaw(side * TD_PI / 2));
        td_vec3 out = td_v3(0, 0, (side % 2 ? box.size.x : box.size.z) / 2);
        for (int i = 0; i < 3 * storeys && td_quat_rotate(wall.rotation, out).z > 1; i++) {
            int column = i % 3 - 1, storey = i / 3;
            td_vec3 middle = td_v3_add(out, td_v3(1.7F * column, 1.1F + 2.1F * storey, 0));
            td_transform frame = placed(wall, middle, td_quat_identity());
            paint_prism(c, (bounds){frame, {1, 1.4F, 0.1F}}, 4, 1, 1, color_of(0x6b5560, 1));
            paint_prism(c, (bounds){frame, {0.8F, 1.1F, 0.1F}}, 4, 1, 1, color_of(0xffe9a0, 1));
        }
    }
}

// In courses of tiles, from the eaves up to the ridge.
static void paint_roof(const canvas *c, bounds box, td_color color) {
    enum { COURSES = 7 };
    for (int left = COURSES; left > 0; left--) {
        td_vec3 middle = {0, (0.5F - (left - 0.5F) / COURSES) * box.size.y, 0};
        bounds course = {placed(box.frame, middle, td_quat_identity()),
                         {box.size.x * left / COURSES, box.size.y / COURSES, box.size.z}};
        paint_prism(c, course, 4, (left - 1.0F) / left, 1, color_of(color - left % 2 * 0x0c0c0c, 1));
    }
}

static void paint_piece(const canvas *c, bounds whole, piece p, float opacity) {
    td_vec3 size = whole.size;
    td_vec3 middle = {p.x * size.x, (p.from + p.to - 1) / 2 * size.y, p.z * size.z};
    bounds box = {placed(whole.frame, middle, td_quat_identity()),
                  {p.width * size.x, (p.to - p.from) * size.y, p.width * size.z}};
    SDL_Color color = color_of(p.color, opacity);
    if (p.form == BALL) {
        paint_ball(c, box.frame.position, box.size.x / 2, color);
    } else if (p.form == FLAGSTONES) {
        paint_flagstones(c, box, p.color);
    } else if (p.form == WALLS) {
        paint_walls(c, box, p.color);
    } else if (p.form == ROOF) {
        paint_roof(c, box, p.color);
    } else if (p.form != NOTHING) {
        bool is_pointed = p.form == SPIRE || p.form == CONE;
        paint_prism(c, box, p.form == POST || p.form == CONE ? 12 : 4, !is_pointed, !is_pointed, color);
    }
}

static void paint_thing(const canvas *c, const thing *t) {
    paint_piece(c, t->box, t->shape, t->opacity);
    for (size_t i = 0; t->look && i < SDL_arraysize(t->look->pieces); i++) {
        paint_piece(c, t->box, t->look->pieces[i], 1);
    }
    if (t->glows) {
        paint_haze(c, t->box.frame.position, 2.2F * t->box.size.x, color_of(t->shape.color, 0.8F),
                   SDL_BLENDMODE_ADD);
    }
}

static thing thing_of_shape(const td_drawing *drawing, const td_shape *shape) {
    static const form forms[] = {[TD_FORM_BOX] = BOX,
                                 [TD_FORM_SPHERE] = BALL,
                                 [TD_FORM_CAPSULE] = POST,
                                 [TD_FORM_CYLINDER] = POST,
                                 [TD_FORM_CONE] = CONE};
    return (thing){
        .box = {placed(drawing->frame, shape->position, shape->rotation), shape->size},
        .shape = {shape->form <= TD_FORM_CONE ? forms[shape->form] : BOX, shape->color, .width = 1, .to = 1},
        .opacity = shape->opacity,
        .glows = shape->glow > 0};
}

static thing thing_of_model(const td_drawing *drawing, const td_gltf *gltf, const td_asset *model) {
    const struct look *look = LOOKS;
    while (look->model && SDL_strcmp(look->model, gltf->model) != 0) {
        look++;
    }
    td_vec3 middle = td_v3_add(td_v3_lerp(model->min, model->max, 0.5F), td_v3(0, model->lift, 0));
    td_transform foot = placed(drawing->frame, gltf->position, gltf->rotation);
    return (thing){.box = {placed(foot, td_v3_scale(middle, gltf->scale), td_quat_identity()),
                           td_v3_scale(td_v3_sub(model->max, model->min), gltf->scale)},
                   .look = look,
                   .opacity = look->pieces[0].form != NOTHING};
}

// False if there is nothing to see. What lies flat is painted first, and what glows last.
static bool find_thing(const td_client *client, const td_drawing *drawing, thing *t) {
    const td_shape *shape = TD_DRAWN_AS(drawing, td_shape);
    const td_gltf *gltf = TD_DRAWN_AS(drawing, td_gltf);
    const td_asset *model = gltf ? td_client_find_asset(client, TD_ASSET_MODEL, gltf->model) : NULL;
    *t = shape ? thing_of_shape(drawing, shape) : model ? thing_of_model(drawing, gltf, model) : (thing){0};
    td_vec3 middle = t->box.frame.position;
    float foot = middle.y - t->box.size.y / 2, top = foot + t->box.size.y;
    t->is_flat = top < 0.25F;
    t->nearness = t->is_flat ? top - 1000 : middle.z + 2 * foot + (t->glows ? 1000.0F : 0);
    return t->opacity > 0;
}

static int farthest_first(const void *a, const void *b) {
    float first = ((const thing *)a)->nearness, second = ((const thing *)b)->nearness;
    return (first > second) - (first < second);
}

static void paint_shadow(const canvas *c, const thing *t) {
    td_vec3 at = t->box.frame.position;
    float radius = SDL_min(t->box.size.x, t->box.size.z) * 0.85F + 0.25F;
    paint_haze(c, td_v3(at.x + 0.2F * radius, 0, at.z), radius, color_of(0x30285a, 0.55F),
               SDL_BLENDMODE_BLEND);
}

static void paint_pools_of_light(const canvas *c, td_drawings drawings) {
    for (uint32_t i = 0; i < drawings.count; i++) {
        const td_light *light = TD_DRAWN_AS(drawings.items[i], td_light);
        if (light && light->intensity > 0) {
            td_vec3 at = placed(drawings.items[i]->frame, light->position, td_quat_identity()).position;
            paint_haze(c, td_v3(at.x, 0, at.z), light->range / 2,
                       color_of(light->color, light->intensity / 130), SDL_BLENDMODE_ADD);
        }
    }
}

void paint_scenery(const canvas *c, const td_client *client) {
    td_drawings drawings = td_client_drawings(client);
    thing *things = SDL_calloc(drawings.count, sizeof *things);
    uint32_t count = 0, flat = 0;
    for (uint32_t i = 0; things && i < drawings.count; i++) {
        count += find_thing(client, drawings.items[i], &things[count]);
    }
    td_sort(things, count, sizeof *things, farthest_first);
    for (; flat < count && things[flat].is_flat; flat++) {
        paint_thing(c, &things[flat]);
    }
    paint_pools_of_light(c, drawings);
    for (uint32_t i = flat; i < count; i++) {
        paint_shadow(c, &things[i]);
    }
    for (uint32_t i = flat; i < count; i++) {
        paint_thing(c, &things[i]);
    }
    SDL_free(things);
}
