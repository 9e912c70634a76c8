// The camera, the sky and the music.
#include "gravity.h"

static const float BACKDROP_HEIGHT = 16; // Metres, which gives its pixels the size of the tiles'.

// The camera shows a level's whole height, so it stays level with its middle, where the level's entity is.
static void backdrop(td_scene *s, td_vec3 size, const char *image, int16_t layer, float parallax,
                     float drift) {
    TD_DRAW(s, td_backdrop, .image = image, .layer = layer, .parallax = parallax, .drift = drift,
            .height = BACKDROP_HEIGHT,
            .position = {-size.x / 2, (parallax * size.y - size.y - BACKDROP_HEIGHT) / 2, 0});
}

void scenery(td_scene *s, td_vec3 size) {
    TD_DRAW(s, td_side_camera, .height = size.y, .width = 16, .offset = {2, 0, 0},
            .max = {size.x, size.y, 0});
    TD_DRAW(s, td_sky, .zenith = 0x15143a, .middle = 0x6a4590, .horizon = 0xffbe8f, .clouds = 0);
    backdrop(s, size, "heavens", 0, 0.03F, 0);
    backdrop(s, size, "clouds", 1, 0.12F, 0.15F);
    backdrop(s, size, "farLands", 2, 0.25F, 0);
    backdrop(s, size, "nearLands", 3, 0.5F, 0);
    TD_DRAW(s, td_particles, .area = {size.x, size.y - 4, 0}, .count = 50, .seconds = 7, .spread = 0.35F,
            .size = 0.1F, .endSize = 0.1F, .color = 0xffe9b0, .glow = true, .layer = LAYER_GLOW);
    TD_DRAW(s, td_sound, .sound = "music", .volume = 0.4F);
}
