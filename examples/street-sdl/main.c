// The street from above, in an SDL window: the keys, the loop, and the client between them.
#include "street.h"

#include <stdio.h>

enum { LEAST_FRAME_MS = 8 }; // For a screen that does not pace the frames.

// The same secret on every run finds the same save.
static bool load_guest_secret(char secret[TD_GUEST_SECRET_SIZE], td_error *error) {
    char path[4096];
    char *folder = SDL_GetPrefPath("tandem", "street");
    if (!folder) {
        return td_fail(error, TD_IO_FAILED, "%s", SDL_GetError());
    }
    SDL_snprintf(path, sizeof path, "%sguest", folder);
    SDL_free(folder);
    char *kept = SDL_LoadFile(path, NULL);
    SDL_strlcpy(secret, kept ? kept : "", TD_GUEST_SECRET_SIZE);
    SDL_free(kept);
    if (*secret) {
        return true;
    }
    if (!td_invent_guest_secret(secret, error)) {
        return false;
    }
    SDL_RWops *file = SDL_RWFromFile(path, "w");
    bool is_written = file && SDL_RWwrite(file, secret, SDL_strlen(secret), 1) == 1;
    return (file && SDL_RWclose(file) == 0 && is_written) ||
           td_fail(error, TD_IO_FAILED, "cannot write %.300s: %s", path, SDL_GetError());
}

// Returns false when the player has had enough.
static bool read_keys(td_client *client) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        SDL_Scancode key = event.type == SDL_KEYDOWN ? event.key.keysym.scancode : SDL_SCANCODE_UNKNOWN;
        if (event.type == SDL_QUIT || key == SDL_SCANCODE_ESCAPE) {
            return false;
        }
        if (key == SDL_SCANCODE_SPACE) {
            TD_CLIENT_TAP(client, td_input, .jump = true);
        } else if (key == SDL_SCANCODE_E) {
            TD_CLIENT_TAP(client, td_input, .interact = true);
        } else if (key == SDL_SCANCODE_F) {
            TD_CLIENT_TAP(client, td_input, .action = true);
        } else if (key == SDL_SCANCODE_RETURN) {
            td_client_join_again(client);
        }
    }
    const Uint8 *down = SDL_GetKeyboardState(NULL);
    int right = down[SDL_SCANCODE_D] || down[SDL_SCANCODE_RIGHT];
    int left = down[SDL_SCANCODE_A] || down[SDL_SCANCODE_LEFT];
    int back = down[SDL_SCANCODE_S] || down[SDL_SCANCODE_DOWN];
    int ahead = down[SDL_SCANCODE_W] || down[SDL_SCANCODE_UP];
    TD_CLIENT_HOLD(client, td_input, .moveX = right - left, .moveZ = back - ahead,
                   .jump = down[SDL_SCANCODE_SPACE], .interact = down[SDL_SCANCODE_E],
                   .action = down[SDL_SCANCODE_F]);
    return true;
}

static void play(td_client *client, SDL_Renderer *renderer) {
    const td_client_status *status = td_client_status_of(client);
    canvas c = {.renderer = renderer};
    for (Uint64 last = SDL_GetPerformanceCounter(); read_keys(client);) {
        Uint64 now = SDL_GetPerformanceCounter(), frame_ends = SDL_GetTicks64() + LEAST_FRAME_MS;
        td_error error;
        if (!td_client_update(client, (double)(now - last) / (double)SDL_GetPerformanceFrequency(), &error)) {
            SDL_Log("%s", error.message);
        }
        last = now;

        if (!td_is_none(status->character)) {
            c.focus = td_client_pose(client, status->character).position;
        }
        begin_frame(&c);
        paint_scenery(&c, client);
        paint_words(&c, client);
        SDL_RenderPresent(renderer);
        SDL_Delay((Uint32)SDL_max((Sint64)(frame_ends - SDL_GetTicks64()), 0));
    }
    td_client_leave(client);
}

static bool play_in_a_window(td_client *client, td_error *error) {
    SDL_Window *window = NULL;
    SDL_Renderer *renderer = NULL;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    bool ok = SDL_Init(SDL_INIT_VIDEO) == 0 &&
              SDL_CreateWindowAndRenderer(960, 640, SDL_WINDOW_RESIZABLE, &window, &renderer) == 0;
    if (ok) {
        SDL_SetWindowTitle(window, "The street");
        play(client, renderer);
        SDLTest_CleanupTextDrawing();
    } else {
        td_fail(error, TD_IO_FAILED, "cannot open a window: %s", SDL_GetError());
    }
    SDL_Quit();
    return ok;
}

int main(int argc, char **argv) {
    const char *link = argc > 1 ? argv[1] : "http://127.0.0.1:8080/";
    td_error error;
    char secret[TD_GUEST_SECRET_SIZE];
    td_game *game = load_guest_secret(secret, &error) ? td_game_create(td_game_entry(), &error) : NULL;
    td_client *client =
        game ? td_client_create(TD_CLIENT_DEF(.game = game, .link = link, .guest_secret = secret), &error)
             : NULL;
    bool ok = client && play_in_a_window(client, &error);
    if (!ok) {
        (void)fprintf(stderr, "street-sdl: %s\n", error.message);
    }
    td_client_destroy(client);
    td_game_destroy(game);
    return ok ? 0 : 1;
}
