// Which bodies are near each other, and the contacts among them that have begun and not ended. Snapshots keep
// it all and code reloads keep the contacts, so each ends once.
#pragma once

#include "base/map.h"
#include "physics/outline.h"

#include <tandem/physics.h>
#include <tandem/step.h>

// A td_contact that owns its labels, since its end must repeat them after its entities have gone.
typedef struct tdi_touch {
    td_entity a, b; // TD_NONE while the record is free.
    td_vec3 point, normal;
    bool is_sensor;
    char labels[2][TD_MAX_LABEL + 1];
    uint32_t next_free;
} tdi_touch;

// What has happened to a body since contacts were last found.
typedef enum tdi_stir { TDI_UNSTIRRED, TDI_MOVED, TDI_REDEFINED } tdi_stir;

// A link names a pair and one of its two sides, and a body's pairs form a list of them. TDI_ABSENT ends it.
typedef uint32_t tdi_pair_link;

typedef struct tdi_toucher {
    double travel; // Metres: the sum of its strides, so no gap to it has changed by more than this has.
    tdi_stir stir;
    bool is_placed; // Its outline has been moved since it was last stirred.
    uint32_t role;  // 0 if Rapier has no such body.
    tdi_layers layers;
    tdi_pair_link first;
    uint32_t mark;      // In a neighbour's search: the pair that the two may have.
    double searched_at; // Its `travel` when it last looked for neighbours.
    uint64_t id;
    tdi_outline outline;
    uint32_t next_free;
} tdi_toucher;

// Two bodies that touch, or could before either looks for neighbours again.
typedef struct tdi_pair {
    double due;         // Until their travels add up to this, they cannot begin or cease to touch.
    uint32_t bodies[2]; // The one with the lower entity index is first. TDI_ABSENT while the record is free.
    tdi_pair_link next[2], previous[2];
    uint32_t touch; // Or TDI_ABSENT.
    td_vec3 near;   // About where they are nearest.
    bool is_lost;   // In a search: it has not been found again.
} tdi_pair;

// Records keep their numbers, and freed ones are used again. Each `free_` is a number plus one, or 0.
typedef struct tdi_touch_graph {
    TDI_ARRAY(tdi_toucher) bodies;
    TDI_ARRAY(tdi_pair) pairs;
    TDI_ARRAY(tdi_touch) open;
    uint32_t free_body, free_pair, free_touch;
    tdi_map by_id;               // Into `bodies`.
    TDI_ARRAY(uint32_t) stirred; // Of `bodies`.
} tdi_touch_graph;

// A touch that began or ended in this step, with the keys that order the events.
typedef struct tdi_touch_turn {
    uint64_t a, b;
    uint32_t touch;
} tdi_touch_turn;

typedef TDI_ARRAY(tdi_touch_turn) tdi_touch_turn_list;

typedef struct tdi_touches {
    tdi_touch_graph graph;
    tdi_touch_graph spare;            // Where a restore is prepared.
    tdi_touch_turn_list ended, begun; // Room for a step's work.
    uint64_t visits;                  // How often a body or a pair has been looked at.
} tdi_touches;

// Gives a world that has just been made its empty graph.
void tdi_open_touches(td_world *world, const td_world_def *def);

// NULL if the game does not list the physics plugin.
tdi_touches *tdi_touches_of(const td_world *world);

// These return a record's number, or TDI_ABSENT with an error kept. The first makes one only for a new id.
uint32_t tdi_add_toucher(td_world *world, tdi_touch_graph *graph, uint64_t id);
uint32_t tdi_add_pair(td_world *world, tdi_touch_graph *graph, uint32_t one, uint32_t other);
uint32_t tdi_add_touch(td_world *world, tdi_touch_graph *graph, const tdi_touch *touch);

// A body must have no pair left. A pair's touch outlasts it.
void tdi_free_toucher(tdi_touch_graph *graph, uint32_t number);
void tdi_free_pair(tdi_touch_graph *graph, uint32_t number);
void tdi_free_touch(tdi_touch_graph *graph, uint32_t number);

static inline tdi_pair *tdi_linked_pair(const tdi_touch_graph *graph, tdi_pair_link link) {
    return &graph->pairs.items[link / 2];
}

// The body at the far side.
static inline uint32_t tdi_linked_body(const tdi_touch_graph *graph, tdi_pair_link link) {
    return tdi_linked_pair(graph, link)->bodies[1 - link % 2];
}

// Runs the loop's body with each link of a tdi_toucher. It may free that link's pair.
#define TDI_EACH_LINK(link, graph, toucher)                                                            \
    for (tdi_pair_link link = (toucher)->first, link##_next;                                           \
         (link) != TDI_ABSENT && (link##_next = tdi_linked_pair(graph, link)->next[(link) % 2], true); \
         (link) = link##_next)
