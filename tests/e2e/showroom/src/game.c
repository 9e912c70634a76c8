// A game for the page's tests. They write its tandem.json and its models.
#include <stdio.h>
#include <stdlib.h>
#include <tandem/plugins/characters.h>
#include <tandem/tandem.h>

TD_TAG(Exhibit, "exhibit");

// F clears the exhibits away.
static void clearExhibits(const td_step *step) {
    TD_READ_EACH(step->world, seat, TD_WITH(td_input, input)) {
        TD_READ_EACH(step->world, it, TD_HAVING(Exhibit)) {
            if (input->action) {
                td_destroy(step->world, it.entity);
            }
        }
    }
}

// E prints on the player's own page, and E with Space crashes it.
static void obeyKeys(const td_step *step) {
    td_input input = TD_GET(step->world, td_seat(step->world, td_local_player(step->world)), td_input);
    if (input.interact && input.jump) {
        abort();
    }
    if (input.interact) {
        printf("player %u says ", td_local_player(step->world));
        printf("grüezi\n");
    }
}

TD_PLUGIN(showroom_plugin, b, .name = "showroom", .description = "Obeys the tests' keys.") {
    TD_LIST_TRAIT(b, Exhibit);
    TD_SYSTEM(b, TD_RULES, clearExhibits);
    TD_SYSTEM(b, TD_RULES, obeyKeys, .side = TD_CLIENT);
}

static void showroom(td_scene *s) {
    TD_ENTITY(s, .position = {0, -0.5F, 0}, .collider = TD_COLLIDER(.size = {200, 1, 200})) {
    }
    TD_ENTITY(s, .key = "start") {
        TD_USE(s, td_character_spawn);
    }
    for (int side = -1; side <= 1; side += 2) {
        TD_ENTITY(s, .model = "poster", .position = {side * 2.5F, 0, -3}) {
            TD_USE(s, Exhibit);
            TD_USE(s, td_label, .text = "<img src=x onerror=\"alert(1)\"><b>Tom & Jerry</b>", .height = 3.5F);
            TD_ENTITY(s, .position = {0, 2.5F, 0}) {
                TD_DRAW(s, td_shape, .form = TD_FORM_CONE);
            }
        }
    }
    td_replicas(s);
}

// The room can mount it, and a page cannot.
static void broken(td_scene *s) {
    TD_ENTITY(s, .key = "twin") {
    }
#ifdef __wasm__
    TD_ENTITY(s, .key = "twin") {
    }
#endif
}

TD_GAME(b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin);
    TD_USE_PLUGIN(b, showroom_plugin);
    TD_SCENE(b, showroom);
    TD_SCENE(b, broken);
}
