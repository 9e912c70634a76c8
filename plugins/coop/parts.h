// What the plugin's files share. Each file lists its own behaviour.
#pragma once

#include <tandem/plugins/coop.h>
#include <tandem/tandem.h>

// Bodies that are looked at on, or near, one entity.
#define TDI_MOST_TOUCHING 256

// Metres at which the plugin's sounds are gone.
#define TDI_EARSHOT 30

void tdi_list_plate(td_builder *b);
void tdi_list_door(td_builder *b);
void tdi_list_floor(td_builder *b);
void tdi_list_collectible(td_builder *b);
void tdi_list_storyteller(td_builder *b);
void tdi_list_box(td_builder *b);
void tdi_list_character_type(td_builder *b);
void tdi_list_gravity_vote(td_builder *b);
void tdi_list_bounds(td_builder *b);

// On a td_box: where it began.
TD_TRAIT(tdi_box_home, NULL, TD_VEC3(position, 0, 0, 0), TD_QUAT(rotation));

// On an entity whose collider this plugin has disabled, on this machine.
TD_TAG(tdi_disabled, NULL);

// The player whose standing character this is, or 0.
uint32_t tdi_player_of(td_world *world, td_entity entity);

// Whether the running system is a client's, in a step that is not being replayed.
bool tdi_may_propose(const td_step *step);

// Who rests on an entity, as this machine has it. `mine` is this screen's player, or a td_box of theirs.
typedef struct tdi_load {
    bool mine, others;
} tdi_load;
tdi_load tdi_load_on(td_world *world, td_entity entity, bool counts_dynamic);

// Whether a collider has its shape from a model, and not from its size.
bool tdi_is_modelled(td_collider collider);

// A collider's size, less the skin that a body which leans on it may be in.
td_vec3 tdi_inner_size(td_vec3 size);

// For a guard: whether a walker or a collider is close enough to the entity's collider to have touched it.
bool tdi_is_within_reach(td_world *world, td_entity body, td_entity entity);

// Whether a character began to touch an entity that has `trait`. If so, that entity is made the side `a`.
bool tdi_is_entering(td_world *world, td_contact *contact, const td_trait *trait);

// The player who must propose what a character does to an entity, or 0 if the room alone works that entity.
uint32_t tdi_proposer(td_world *world, td_entity entity, td_entity character);

// Makes the entity's collider a sensor, and gives it one if it has no body at all.
void tdi_make_sensor(td_world *world, td_entity entity);

// Disables the entity's collider, or enables one that this disabled. Returns whether it has just enabled it.
bool tdi_set_solid(td_world *world, td_entity entity, bool is_solid);

// Draws the entity's model, if it has one. It stands in for the engine's view, which would always draw it.
void tdi_draw_own_model(td_view *view);
