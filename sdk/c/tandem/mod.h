// Tandem's SDK for mods in C. It wraps wit/host.wit, and docs/mods.md is its manual.
//
//     void td_mod_on_join(uint32_t player) {
//         TD_MOD_SET(td_mod_body_of(player), "label", {"text", td_mod_text("Hello")});
//     }
//
// Whatever the SDK hands over lasts until the running handler returns: handles, lists and text. Keep a handle
// for longer with td_mod_keep. A refused call returns false or nothing, and goes to td_mod_on_refusal.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TD_MOD_STEPS_PER_SECOND 60

/// Metres. y is up, and forward is -z.
typedef struct td_vec3 {
    float x, y, z;
} td_vec3;

typedef struct td_quat {
    float x, y, z, w;
} td_quat;

/// `yaw` is in radians, anticlockwise as seen from above.
typedef struct td_spawn_point {
    td_vec3 position;
    float yaw;
} td_spawn_point;

// ---- Handles

/// Names an entity. Zeroed, it names none. Every call takes any handle safely.
typedef struct td_handle {
    uint32_t index_, serial_;
} td_handle;

/// Whether the mod holds it: it is not none, dropped or spent. Its entity may be gone even so.
bool td_mod_holds(td_handle handle);

/// Makes a handle last until it is dropped or despawned, and returns it.
td_handle td_mod_keep(td_handle handle);

/// Gives a handle back. The entity stays.
void td_mod_drop(td_handle handle);

// ---- Handlers. A mod defines those that it needs.

/// An entity that an event is about, with the id that this mod gave it, or "".
typedef struct td_mod_subject {
    td_handle entity;
    const char *id;
} td_mod_subject;

typedef struct td_mod_interaction {
    uint32_t player;
    td_mod_subject target;
    td_vec3 point;  ///< The target's position,
    float distance; ///< and how far that is from the player's feet.
} td_mod_interaction;

typedef struct td_mod_contact {
    td_mod_subject target; ///< Of one of this mod's archetypes.
    td_mod_subject other;
    td_vec3 point;
    bool started; ///< Or else it ended.
} td_mod_contact;

void td_mod_init(void);

/// A mod that starts in a running room hears this of everyone who is there.
void td_mod_on_join(uint32_t player);
void td_mod_on_leave(uint32_t player);

/// Before each step, after the last one's events.
void td_mod_on_tick(void);

void td_mod_on_interact(const td_mod_interaction *interaction);
void td_mod_on_contact(const td_mod_contact *contact);

// ---- Refusals

/// As `error-code` in the WIT, and one of the SDK's own.
typedef enum td_mod_code {
    TD_MOD_NOT_PERMITTED,
    TD_MOD_UNKNOWN_NAME,
    TD_MOD_GONE,
    TD_MOD_NO_PLAYER,
    TD_MOD_MISSING_PART,
    TD_MOD_MISSING_COMPONENT,
    TD_MOD_BAD_VALUE,
    TD_MOD_NOT_HELD = 100, ///< The handle is none, dropped or spent.
} td_mod_code;

typedef struct td_mod_refusal {
    const char *verb; ///< As the WIT names it.
    td_mod_code code;
    const char *message; ///< Valid only during td_mod_on_refusal.
} td_mod_refusal;

/// Called before a refused call returns. Unless the mod defines it, it logs the refusal.
void td_mod_on_refusal(const td_mod_refusal *refusal);

// ---- Values

typedef enum td_mod_kind {
    TD_MOD_NOTHING, ///< What a refused td_mod_get returns.
    TD_MOD_NUMBER,
    TD_MOD_BOOLEAN,
    TD_MOD_TEXT,
    TD_MOD_VEC3,
    TD_MOD_QUAT,
    TD_MOD_RGBA,
} td_mod_kind;

typedef struct td_mod_value {
    td_mod_kind kind;
    union {
        float rgba[4];
        double number;
        bool boolean;
        const char *text; ///< UTF-8, up to 256 bytes. An enum's value is its name.
        td_vec3 vec3;
        td_quat quat;
    };
} td_mod_value;

td_mod_value td_mod_number(double number);
td_mod_value td_mod_boolean(bool boolean);
td_mod_value td_mod_text(const char *text);
td_mod_value td_mod_vec3(td_vec3 vec3);
td_mod_value td_mod_quat(td_quat quat);

/// From 0xRRGGBB.
td_mod_value td_mod_color(uint32_t color);

/// A list of these ends with one whose name is NULL.
typedef struct td_mod_field {
    const char *name;
    td_mod_value value;
} td_mod_field;

// ---- The verbs

/// A bare name is one of this mod's archetypes, and "mod:name" another mod's.
td_handle td_mod_spawn(const char *archetype, td_spawn_point at);

/// For the spawner only. The handle is spent even when this is refused.
bool td_mod_despawn(td_handle entity);

/// Gives a player's input and camera to an entity, and gives them their own body back. For the gamemode only.
bool td_mod_control(uint32_t player, td_handle entity);
bool td_mod_release(td_handle entity);

/// Writes all of the fields or none: `TD_MOD_SET(entity, "material", {"glow", td_mod_number(2)})`.
#define TD_MOD_SET(entity, component, ...) td_mod_set(entity, component, (td_mod_field[]){__VA_ARGS__, {0}})
bool td_mod_set(td_handle entity, const char *component, const td_mod_field *fields);

/// Reads one field: `td_mod_get(entity, "transform", "position").vec3`. Refused, it is all zero.
td_mod_value td_mod_get(td_handle entity, const char *component, const char *field);

/// Fills in the value of each named field.
bool td_mod_get_fields(td_handle entity, const char *component, td_mod_field *fields);

/// A descendant by its keys in the archetype, or a node of the entity's model, such as "body/skin".
td_handle td_mod_part(td_handle entity, const char *path);

/// Gives the entity an id that only this mod sees. "" takes it away.
bool td_mod_set_id(td_handle entity, const char *id);

typedef struct td_handles {
    const td_handle *items;
    size_t count;
} td_handles;

/// The entities with that id or, if it ends in '/', with one that starts so.
td_handles td_mod_find(const char *pattern);

/// The entity with that id. None if there is none, or more than one.
td_handle td_mod_by_id(const char *id);

/// What the player controls. Only while their join or interaction is being handled.
td_handle td_mod_body_of(uint32_t player);

// ---- The room

typedef struct td_spawn_points {
    const td_spawn_point *items;
    size_t count;
} td_spawn_points;

/// Where the scene has characters appear.
td_spawn_points td_mod_spawn_points(void);

/// The number of the step that comes next.
uint64_t td_mod_step(void);

/// From the mod's own stream, which the room's seed decides: from 0 to `bound` - 1, and from `low` to `high`.
uint32_t td_mod_random_below(uint32_t bound);
float td_mod_random_between(float low, float high);

/// Writes a line to the room's log.
void td_mod_log(const char *format, ...) __attribute__((format(printf, 1, 2)));

/// Formats text for an id or a value.
const char *td_mod_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
