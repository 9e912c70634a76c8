// Flat-shaded solids, as polygons.
#include "street.h"

enum { ROUND = 24 }; // Corners of a circle, and the most that a polygon has.

static const float METRES_IN_VIEW = 19; // From the top of the window to its bottom.
static const float LEAN = 0.55F;        // How far up the window a metre of height goes, in metres.
static const td_vec3 TO_SUN = {-0.48F, 0.8F, 0.36F};

void begin_frame(canvas *c) {
    SDL_GetRendererOutputSize(c->renderer, &c->width, &c->height);
    c->scale = (float)c->height / METRES_IN_VIEW;
    SDL_SetRenderDrawBlendMode(c->renderer, SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(c->renderer, 0x2a, 0x2f, 0x4a, 0xff);
    SDL_RenderClear(c->renderer);
}

SDL_FPoint project(const canvas *c, td_vec3 point) {
    return (SDL_FPoint){(float)c->width / 2 + (point.x - c->focus.x) * c->scale,
                        (float)c->height / 2 + (point.z - c->focus.z - point.y * LEAN) * c->scale};
}

SDL_Color color_of(td_color rgb, float opacity) {
    return (SDL_Color){rgb >> 16 & 0xff, rgb >> 8 & 0xff, rgb & 0xff, (Uint8)(td_clamp(opacity, 0, 1) * 255)};
}

// Shade is a little blue, as at dusk.
static SDL_Color lit(SDL_Color color, float light) {
    return (SDL_Color){color.r * light, color.g * light, color.b * (0.25F + 0.75F * light), color.a};
}

// A convex polygon, from `inner` at its middle to `outer` at its rim. A fringe one pixel wide smooths that.
static void fill(const canvas *c, const SDL_FPoint *rim, int count, SDL_Color inner, SDL_Color outer) {
    SDL_Vertex vertices[2 * ROUND + 1] = {{.color = inner}};
    SDL_FPoint *middle = &vertices[0].position;
    for (int i = 0; i < count; i++) {
        *middle = (SDL_FPoint){middle->x + rim[i].x / count, middle->y + rim[i].y / count};
    }
    int indices[9 * ROUND];
    for (int i = 0; i < count; i++) {
        td_vec3 out = td_v3_normalize(td_v3(rim[i].x - middle->x, rim[i].y - middle->y, 0));
        int at = 1 + 2 * i, next = 1 + 2 * ((i + 1) % count);
        vertices[at] = (SDL_Vertex){.position = rim[i], .color = outer};
        vertices[at + 1] = (SDL_Vertex){.position = {rim[i].x + out.x, rim[i].y + out.y},
                                        .color = {outer.r, outer.g, outer.b, 0}};
        SDL_memcpy(&indices[9 * i], (int[]){0, at, next, at, at + 1, next, next, at + 1, next + 1},
                   9 * sizeof(int));
    }
    SDL_RenderGeometry(c->renderer, NULL, vertices, 2 * count + 1, indices, 9 * count);
}

// Its corners go anticlockwise as seen from outside. One that faces away is left out.
static void paint_face(const canvas *c, const td_vec3 *corners, int count, SDL_Color color) {
    td_vec3 normal =
        td_v3_normalize(td_v3_cross(td_v3_sub(corners[2], corners[0]), td_v3_sub(corners[3], corners[1])));
    if (normal.y + normal.z * LEAN < 0.001F) {
        return;
    }
    SDL_FPoint rim[ROUND];
    for (int i = 0; i < count; i++) {
        rim[i] = project(c, corners[i]);
    }
    color = lit(color, 0.7F + 0.3F * td_v3_dot(normal, TO_SUN));
    fill(c, rim, count, color, color);
}

static td_vec3 corner_of(bounds box, float x, float y, float z) {
    td_vec3 within = {x * box.size.x / 2, y * box.size.y / 2, z * box.size.z / 2};
    return td_v3_add(box.frame.position, td_quat_rotate(box.frame.rotation, within));
}

void paint_prism(const canvas *c, bounds box, int sides, float top_x, float top_z, SDL_Color color) {
    td_vec3 foot[ROUND] = {0}, top[ROUND] = {0}, underside[ROUND] = {0};
    float reach = 1 / td_cos(TD_PI / sides);
    for (int i = 0; i < sides; i++) {
        float x = reach * td_sin(TD_PI * (2 * i + 1) / sides),
              z = reach * td_cos(TD_PI * (2 * i + 1) / sides);
        foot[i] = underside[sides - 1 - i] = corner_of(box, x, -1, z);
        top[i] = corner_of(box, x * top_x, 1, z * top_z);
    }
    for (int i = 0, next = 1; i < sides; i++, next = (i + 1) % sides) {
        paint_face(c, (td_vec3[]){foot[i], foot[next], top[next], top[i]}, 4, color);
    }
    paint_face(c, underside, sides, color);
    if (top_x * top_z > 0) {
        paint_face(c, top, sides, color);
    }
}

static void fill_disc(const canvas *c, td_vec3 middle, float radius, SDL_Color inner, SDL_Color outer) {
    SDL_FPoint rim[ROUND];
    for (int i = 0; i < ROUND; i++) {
        td_vec3 out = {td_sin(2 * TD_PI * i / ROUND), 0, td_cos(2 * TD_PI * i / ROUND)};
        rim[i] = project(c, td_v3_add(middle, td_v3_scale(out, radius)));
    }
    fill(c, rim, ROUND, inner, outer);
}

void paint_ball(const canvas *c, td_vec3 middle, float radius, SDL_Color color) {
    fill_disc(c, middle, radius, lit(color, 0.8F), lit(color, 0.8F));
    fill_disc(c, td_v3_add(middle, td_v3(-0.12F * radius, 0, -0.14F * radius)), 0.8F * radius, color, color);
}

void paint_haze(const canvas *c, td_vec3 middle, float radius, SDL_Color color, SDL_BlendMode mode) {
    SDL_SetRenderDrawBlendMode(c->renderer, mode);
    fill_disc(c, middle, radius, color, (SDL_Color){color.r, color.g, color.b, 0});
    SDL_SetRenderDrawBlendMode(c->renderer, SDL_BLENDMODE_BLEND);
}
