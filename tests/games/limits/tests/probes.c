// Each does one thing $COUNT times, or at that size, and fails if the engine will not. tests/limits runs
// them.
#include "../src/limits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tandem/check.h>
#include <tandem/plugins/coop.h>
#include <tandem/plugins/inventory.h>
#include <tandem/plugins/npcs.h>
#include <tandem/plugins/stats.h>
#include <tandem/plugins/weapons.h>

static uint32_t count(void) {
    const char *text = getenv("COUNT");
    TD_CHECK(text);
    return (uint32_t)strtoul(text, NULL, 10);
}

// Valid until the next call.
static char *text_of(size_t length) {
    static char text[1 << 17];
    TD_CHECK(length < sizeof text);
    text[length] = 0;
    return memset(text, 'a', length);
}

static const char *numbered(uint32_t number) {
    static char names[1 << 13][16];
    TD_CHECK(number < sizeof names / sizeof *names);
    (void)snprintf(names[number], sizeof *names, "n%u", number);
    return names[number];
}

static td_rig *start_room(void) {
    return TD_START(.players = 1, .is_room = true);
}

// ---- Declarations

static struct {
    td_trait traits[2 * TD_MAX_TRAITS];
    td_field fields[2 * TD_MAX_FIELDS];
    char defaults[2 * TD_MAX_RECORD];
    uint32_t count;
} made;

// A trait of `fields` arrays, each of `length` bytes.
static void make_trait(const char *name, uint32_t fields, uint32_t length) {
    for (uint32_t i = 0; i < fields; i++) {
        made.fields[i] = (td_field){.name = numbered(i),
                                    .type = &td_type_of_uint8_t,
                                    .arity = TD_ARITY_ARRAY,
                                    .capacity = length,
                                    .offset = i * length,
                                    .items_offset = i * length};
    }
    made.traits[made.count++] = (td_trait){.size = sizeof(td_trait),
                                           .flags = TD_TRAIT_COMPOUND,
                                           .name = name,
                                           .type_name = "Made",
                                           .fields = made.fields,
                                           .field_count = fields,
                                           .record_size = fields * length,
                                           .defaults = made.defaults};
}

TD_PLUGIN(made_plugin, b, .name = "made", .description = "Has the traits that a test made.") {
    for (uint32_t i = 0; i < made.count; i++) {
        td_list_trait(b, &made.traits[i]);
    }
}

static void list_made(td_builder *b) {
    TD_USE_PLUGIN(b, made_plugin);
}

static void create_game(void) {
    TD_CHECK_CALL_(td_game_create(TD_GAME_DEF(list_made), &td_error_));
}

TD_TEST(name_bytes) {
    make_trait(text_of(count()), 1, 1);
    create_game();
}

TD_TEST(trait_fields) {
    make_trait("wide", count(), 1);
    create_game();
}

TD_TEST(struct_bytes) {
    make_trait("large", 1, count());
    create_game();
}

TD_TEST(listed_traits) {
    for (uint32_t i = 0; i < count(); i++) {
        make_trait(numbered(i), 1, 1);
    }
    create_game();
}

// ---- Worlds and scenes

TD_TEST(message_bytes) {
    td_error error;
    td_fail(&error, TD_BAD_CALL, "%s", text_of(count()));
    TD_CHECK_EQUAL(strlen(error.message), count());
}

static void fill(td_rig *rig) {
    td_world *world = td_rig_world(rig);
    for (uint32_t left = count() - td_entity_count(world); left > 0; left--) {
        td_spawn(world);
    }
}

TD_TEST(living_entities) {
    td_rig *rig = TD_START(.players = 0);
    fill(rig);
    TD_RUN(rig, 1);
}

TD_TEST(walk_terms) {
    td_rig *rig = TD_START(.players = 0);
    td_term terms[2 * TD_MAX_TERMS];
    for (uint32_t i = 0; i < 2 * TD_MAX_TERMS; i++) {
        terms[i] = (td_term){.trait = TD_TRAIT_OF(Note)};
    }
    td_walk_begin(&(td_walk){0}, td_rig_world(rig), terms, count());
    TD_RUN(rig, 1);
}

// The scene `asked` is the first.
static void include_many(td_scene *s) {
    for (uint32_t left = count() - 1; left > 0; left--) {
        td_include(s, "empty", (td_props){0}, (td_source)TD_HERE);
    }
}

TD_TEST(included_scenes) {
    the.scene = include_many;
    TD_START(.scene = "asked");
}

TD_TEST(rig_players) {
    TD_START(.players = count(), .is_room = true);
}

// ---- Gameplay

static void add_modifiers(const td_step *step) {
    td_entity entity = td_spawn(step->world);
    for (uint32_t i = 0; i < count(); i++) {
        TD_CHECK(td_add_modifier(step->referee, entity, (td_modifier){"power", numbered(i), .flat = 1}, 1));
    }
}

static void start_cooldowns(const td_step *step) {
    td_entity entity = td_spawn(step->world);
    for (uint32_t i = 0; i < count(); i++) {
        td_start_cooldown(step->world, entity, numbered(i), 1);
    }
}

static void spawn_point(td_scene *s) {
    TD_ENTITY(s, .key = "start") {
        TD_USE(s, td_character_spawn);
    }
}

static void run_in_room(td_system_fn *errand) {
    the.scene = spawn_point;
    td_rig *rig = TD_START(.scene = "asked", .players = 1);
    TD_RUN(rig, 2);
    the.in_room = errand;
    TD_RUN(rig, 2);
}

TD_TEST(added_modifiers) {
    run_in_room(add_modifiers);
}

TD_TEST(running_cooldowns) {
    run_in_room(start_cooldowns);
}

static void fill_chest(const td_step *step) {
    td_contents contents = TD_DEFAULTS(td_contents);
    for (uint32_t i = 0; i < TD_MAX_SLOTS; i++) {
        contents.slots.items[i] = TD_DEFAULTS(td_slot);
    }
    contents.slots.count = count();
    TD_PUT(step->world, td_spawn(step->world), td_contents, contents);
}

TD_TEST(held_slots) {
    run_in_room(fill_chest);
}

static void offer_choices(const td_step *step) {
    td_dialogue dialogue = TD_DEFAULTS(td_dialogue);
    dialogue.lines.items[dialogue.lines.count++] = (td_dialogue_line){"hello", "Well?", ""};
    while (dialogue.choices.count < count()) {
        dialogue.choices.items[dialogue.choices.count++] = (td_dialogue_choice){"hello", "Yes", "", "", ""};
    }
    td_entity npc = td_spawn(step->world);
    TD_PUT(step->world, npc, td_dialogue, dialogue);
    TD_CHECK(td_begin_talk(step->referee, 1, npc, "hello"));
}

TD_TEST(offered_choices) {
    run_in_room(offer_choices);
}

// Sensors would not count, and fixed bodies would shield each other.
static void targets(td_scene *s) {
    for (uint32_t i = 0; i < count(); i++) {
        TD_ENTITY(s, .position = {(float)(2 * i), 0, -5}, .collider = TD_COLLIDER(.kind = TD_DYNAMIC)) {
            TD_USE(s, td_health, .maximum = 100);
        }
    }
}

static void blast(const td_step *step) {
    td_entity cannon = td_spawn(step->world);
    TD_SET(step->world, cannon, td_transform, .position = {0, 0, 0});
    td_launch_attack(step, cannon, (td_attack){"bomb", .damage = 1, .range = 10, .blast = 1000},
                     td_v3(0, 0, -1));
}

TD_TEST(blasted_bodies) {
    the.scene = targets;
    td_rig *rig = TD_START(.scene = "asked");
    TD_RUN(rig, 2);
    the.in_room = blast;
    TD_RUN(rig, 2);
    uint32_t hurt = 0;
    TD_READ_EACH(td_rig_world(rig), it, TD_WITH(td_health, health)) {
        hurt += health->current < health->maximum;
    }
    TD_CHECK_EQUAL(hurt, count());
}

// Of the bodies in it, only the last can press it.
static void crowded_plate(td_scene *s) {
    TD_ENTITY(s, .key = "plate", .collider = TD_COLLIDER(.size = {2000, 100, 10}, .sensor = true)) {
        TD_USE(s, td_pressure_plate);
    }
    for (uint32_t i = 1; i < count(); i++) {
        TD_ENTITY(s, .position = {(float)(2 * i), 0, 0}, .body = TD_BODY()) {
        }
    }
    TD_ENTITY(s, .collider = TD_COLLIDER(.kind = TD_DYNAMIC)) {
    }
}

TD_TEST(touching_bodies) {
    the.scene = crowded_plate;
    td_rig *rig = TD_START(.scene = "asked");
    td_world *world = td_rig_world(rig);
    TD_WAIT_FOR(rig, TD_GET(world, td_find_place(world, "plate"), td_pressure_plate).triggered, 10);
}

// ---- Clients. Each size is on the wire, where some bytes go with the text.

static void shout_long(const td_step *step) {
    TD_EMIT(step, TD_TO_ROOM, Shout, .text = text_of(count() - 5));
}

TD_TEST(event_bytes) {
    td_rig *rig = start_room();
    the.on_client = shout_long;
    TD_WAIT_FOR(rig, the.shouts == 1, 60);
}

static void shout_often(const td_step *step) {
    for (uint32_t i = 0; i < count(); i++) {
        TD_EMIT(step, TD_TO_ROOM, Shout, .text = "");
    }
}

TD_TEST(events_in_a_step) {
    td_rig *rig = start_room();
    the.on_client = shout_often;
    TD_WAIT_FOR(rig, the.shouts == count(), 60);
    TD_CHECK_EQUAL(the.most_shouts, count());
}

static void shout_much(const td_step *step) {
    enum { EACH = 4096 };
    for (uint32_t bytes = 0; bytes < count(); bytes += EACH) {
        TD_EMIT(step, TD_TO_ROOM, Shout, .text = text_of(EACH));
    }
}

TD_TEST(waiting_bytes) {
    td_rig *rig = start_room();
    the.on_client = shout_much;
    TD_RUN(rig, 10);
}

static td_entity noted;

static td_rig *start_with_note(td_authority authority) {
    td_rig *rig = start_room();
    noted = td_spawn(td_rig_world(rig));
    TD_SET(td_rig_world(rig), noted, Note, .text = "");
    TD_PUT(td_rig_world(rig), noted, td_authority, authority);
    TD_WAIT_FOR(rig, TD_HAS(td_rig_screen(rig, 1), noted, Note), 60);
    return rig;
}

static void propose_long(const td_step *step) {
    TD_PROPOSE(step, 1, noted, Note, .text = text_of(count() - 11));
}

TD_TEST(proposal_bytes) {
    td_rig *rig = start_with_note((td_authority){.mode = TD_AUTHORITY_SHARED});
    the.on_client = propose_long;
    TD_WAIT_FOR(rig, *TD_GET(td_rig_world(rig), noted, Note).text, 60);
}

TD_TEST(written_bytes) {
    td_rig *rig = start_with_note((td_authority){.mode = TD_AUTHORITY_CLIENT, .owner = 1});
    TD_SET(td_rig_screen(rig, 1), noted, Note, .text = text_of(count() - 7));
    TD_WAIT_FOR(rig, *TD_GET(td_rig_world(rig), noted, Note).text, 60);
}

TD_TEST(update_bytes) {
    enum { EACH = 1 << 15 };
    td_rig *rig = TD_START(.is_room = true);
    for (uint32_t bytes = 0; bytes < count(); bytes += EACH) {
        TD_SET(td_rig_world(rig), td_spawn(td_rig_world(rig)), Note, .text = text_of(EACH));
    }
    TD_CHECK_CALL_(td_rig_join(rig, &td_error_));
}

TD_TEST(streamed_entities) {
    td_rig *rig = start_room();
    fill(rig);
    TD_RUN(rig, 6);
}

static void rewind_far(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_rewind_plugin, TD_PROPS(td_rewind_options, .limit = (float)count()));
}

TD_TEST(rewound_seconds) {
    TD_CHECK_CALL_(td_game_create(TD_GAME_DEF(rewind_far), &td_error_));
}
