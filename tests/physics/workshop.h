// A yard whose game has models, runs a test's own system, and keeps the events and warnings that it hears.
#pragma once

#include "physics/yard.h"
#include "support/models.h"

#include <stdio.h>
#include <string.h>

enum { MAX_HEARD = 512 };

typedef struct heard_contact {
    td_contact contact;
    char labels[2][TD_MAX_LABEL + 1];
} heard_contact;

typedef struct workshop {
    td_game *game;
    td_world *world;
    td_entity floor;
    td_error error;
    tdi_writer content;
    td_system_fn *rules;
    td_scene_fn *scene;
    heard_contact contacts[MAX_HEARD];
    td_solids_changed changes[MAX_HEARD];
    int contact_count, change_count, warning_count;
    char warning[512];
} workshop;

static workshop shop;

static void watch(const td_step *step) {
    TD_EACH_EVENT(step, it, td_contact, contact) {
        assert_true(shop.contact_count < MAX_HEARD);
        heard_contact *heard = &shop.contacts[shop.contact_count++];
        heard->contact = *contact;
        heard->contact.labelA = strcpy(heard->labels[0], contact->labelA);
        heard->contact.labelB = strcpy(heard->labels[1], contact->labelB);
    }
    TD_EACH_EVENT(step, it, td_solids_changed, change) {
        shop.changes[shop.change_count++ % MAX_HEARD] = *change;
    }
    if (shop.rules) {
        shop.rules(step);
    }
}

TD_PLUGIN(watching_plugin, b, .name = "watching", .description = "Runs the test's system.") {
    TD_SYSTEM(b, TD_RULES, watch, .side = TD_BOTH);
}

static void tested(td_scene *s) {
    TD_ENTITY(s, .key = "floor", .position = {0, -0.5F, 0},
              .collider = TD_COLLIDER(.size = {200, 1, 200}, .label = "floor")) {
    }
    if (shop.scene) {
        shop.scene(s);
    }
}

static void list_workshop(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin,
                  TD_PROPS(td_physics_options, .layers = TD_ITEMS(td_string, "bullets")));
    TD_USE_PLUGIN(b, watching_plugin);
    TD_SCENE(b, tested);
}

static inline bool keep_warning(void *context, td_bytes text) {
    (void)context;
    shop.warning_count++;
    return snprintf(shop.warning, sizeof shop.warning, "%.*s", (int)text.size, (const char *)text.data) > 0;
}

static inline td_world_def workshop_def(void) {
    return *TD_WORLD_DEF(.game = shop.game, .scene = "tested", .content = tdi_written(&shop.content),
                         .warnings = {keep_warning, NULL});
}

static inline int open_workshop(void **state) {
    (void)state;
    static const td_allocator heap;
    memset(&shop, 0, sizeof shop);
    shop.content.allocator = &heap;
    shop.game = td_game_create(TD_GAME_DEF(list_workshop), NULL);
    tdi_content_begin(&shop.content);
    add_box_model(&shop.content, "crate", td_v3(2, 1, 2));
    add_box_model(&shop.content, "hero", td_v3(0.8F, 1.1F, 0.6F));
    return 0;
}

static inline int close_workshop(void **state) {
    (void)state;
    td_world_destroy(shop.world);
    td_game_destroy(shop.game);
    tdi_writer_free(&shop.content);
    return 0;
}

// Mounts the floor and what `scene` declares, once the test has added its models. NULL if that is refused.
static inline td_world *try_scene(td_scene_fn *scene) {
    td_world_destroy(shop.world);
    shop.scene = scene;
    shop.contact_count = 0;
    td_world_def def = workshop_def();
    shop.world = td_world_create(&def, &shop.error);
    shop.floor = shop.world ? td_find_place(shop.world, "floor") : TD_NONE;
    return shop.world;
}

static inline td_world *start(td_scene_fn *scene) {
    if (!try_scene(scene)) {
        fail_msg("%s", shop.error.message);
    }
    return shop.world;
}

static inline td_world *reload_workshop(void) {
    td_world_def def = workshop_def();
    td_world *migrated = td_world_migrate(shop.world, &def, NULL);
    assert_non_null(migrated);
    td_world_destroy(shop.world);
    return shop.world = migrated;
}

static inline td_entity put_walker(td_world *world, float x, float y, float z) {
    return put(world, td_v3(x, y, z), TD_BODY(.label = "walker"));
}

// Holds a walker's level velocity for some steps.
static inline void steer(td_world *world, td_entity walker, float x, float z, int steps) {
    for (int i = 0; i < steps; i++) {
        TD_SET(world, walker, td_velocity, .linear = {x, velocity_of(world, walker).y, z});
        advance(world, 1);
    }
}

static inline void expect_words(const char *text, const char *part) {
    if (!strstr(text, part)) {
        fail_msg("\"%s\" is not in \"%s\"", part, text);
    }
}

static inline const char *failure_of_step(td_world *world) {
    assert_false(td_world_step(world, &shop.error));
    return shop.error.message;
}

#define SHOP_TEST(test) cmocka_unit_test_setup_teardown(test, open_workshop, close_workshop)
#define TEST(name) static void name(void **state __attribute__((unused)))
