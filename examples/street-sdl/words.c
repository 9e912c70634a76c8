// Text, in the small font that comes with SDL.
#include "street.h"

enum { PADDING = 6, LINE = FONT_CHARACTER_SIZE + 2 * PADDING + 4, WHITE = 0xfff8ec };

// A line on a dark plate. `anchor` says which point of that is `at`, from 0 for its left to 1 for its right.
TD_PRINTF(5, 6)
static void label(const canvas *c, SDL_FPoint at, float anchor, td_color rgb, const char *format, ...) {
    char text[600];
    va_list values;
    va_start(values, format);
    SDL_vsnprintf(text, sizeof text, format, values);
    va_end(values);
    int width = (int)SDL_utf8strlen(text) * FONT_CHARACTER_SIZE + 2 * PADDING;
    SDL_Rect plate = {(int)(at.x - anchor * width), (int)at.y, width, FONT_CHARACTER_SIZE + 2 * PADDING};
    SDL_SetRenderDrawColor(c->renderer, 0x23, 0x26, 0x3c, 0xdc);
    SDL_RenderFillRect(c->renderer, &plate);
    SDL_Color color = color_of(rgb, 1);
    SDL_SetRenderDrawColor(c->renderer, color.r, color.g, color.b, color.a);
    SDLTest_DrawString(c->renderer, plate.x + PADDING, plate.y + PADDING, text);
}

static SDL_FPoint above(const canvas *c, const td_drawing *drawing, td_vec3 position) {
    td_transform frame = drawing->frame;
    SDL_FPoint at = project(c, td_v3_add(frame.position, td_quat_rotate(frame.rotation, position)));
    return (SDL_FPoint){at.x, at.y - LINE};
}

static const char *key_of(const char *action) {
    return SDL_strcmp(action, "interact") == 0 ? "E" : SDL_strcmp(action, "jump") == 0 ? "Space" : "F";
}

static void paint_status(const canvas *c, const td_client_status *status) {
    static const char *const headings[] = {
        [TD_CLIENT_JOINING] = "Joining...",
        [TD_CLIENT_PLAYING] = "WASD move   Space jump   E use   F kick   Esc leave",
        [TD_CLIENT_RECONNECTING] = "Reconnecting...",
        [TD_CLIENT_STOPPED] = "Stopped. Enter joins again, and Esc leaves.",
    };
    SDL_FPoint at = {c->width / 2.0F,
                     status->state == TD_CLIENT_PLAYING ? c->height - LINE - 8 : c->height / 3};
    label(c, at, 0.5F, WHITE, "%s", headings[status->state]);
    if (*status->reason) {
        label(c, (SDL_FPoint){at.x, at.y + LINE}, 0.5F, 0xffc65c, "%s", status->reason);
    }
}

void paint_words(const canvas *c, const td_client *client) {
    td_drawings drawings = td_client_drawings(client);
    SDL_FPoint corner = {12, 12};
    for (uint32_t i = 0; i < drawings.count; i++) {
        const td_drawing *drawing = drawings.items[i];
        const td_hud *hud = TD_DRAWN_AS(drawing, td_hud);
        const td_text *text = TD_DRAWN_AS(drawing, td_text);
        const td_prompt *prompt = TD_DRAWN_AS(drawing, td_prompt);
        const td_banner *banner = TD_DRAWN_AS(drawing, td_banner);
        if (hud) {
            label(c, corner, 0, hud->color, "%s %s", hud->label, hud->value);
            corner.y += LINE;
        } else if (text) {
            label(c, above(c, drawing, text->position), 0.5F, text->color, "%s", text->text);
        } else if (prompt) {
            label(c, above(c, drawing, prompt->position), 0.5F, WHITE, "%s: %s", key_of(prompt->action),
                  prompt->text);
        } else if (banner) {
            label(c, (SDL_FPoint){c->width / 2.0F, 12}, 0.5F, banner->color, "%s %s", banner->title,
                  banner->text);
        }
    }
    paint_status(c, td_client_status_of(client));
}
