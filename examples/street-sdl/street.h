// A small renderer, which looks down on the world from a little to the south.
#pragma once

#include <SDL2/SDL.h>
#include <SDL2/SDL_test_font.h>
#include <tandem/client.h>
#include <tandem/tandem.h>

typedef struct canvas {
    SDL_Renderer *renderer;
    td_vec3 focus; // The point of the world that is in the middle.
    int width, height;
    float scale; // Pixels in a metre.
} canvas;

// A box in a frame of its own.
typedef struct bounds {
    td_transform frame; // Of its middle.
    td_vec3 size;
} bounds;

// ---- paint.c: shapes

void begin_frame(canvas *c);
SDL_FPoint project(const canvas *c, td_vec3 point);
SDL_Color color_of(td_color rgb, float opacity);

// An upright prism of 4 or more sides that fills the box, and narrows at its top by these factors.
void paint_prism(const canvas *c, bounds box, int sides, float top_x, float top_z, SDL_Color color);
void paint_ball(const canvas *c, td_vec3 middle, float radius, SDL_Color color);

// A disc that fades out toward its rim. `mode` adds it as light, or blends it as shade.
void paint_haze(const canvas *c, td_vec3 middle, float radius, SDL_Color color, SDL_BlendMode mode);

// ---- scenery.c: shapes, models and lights

void paint_scenery(const canvas *c, const td_client *client);

// ---- words.c: labels, readouts and the client's status

void paint_words(const canvas *c, const td_client *client);
