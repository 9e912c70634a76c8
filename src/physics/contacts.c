// Only the bodies that were stirred in a step are looked at. A contact between two others stays as it is,
// which is why a sleeping body costs nothing and cannot flicker.
//
// Only Rapier's measure begins a contact, and it is asked only when the answer is in doubt. A body looks
// for neighbours once it has roamed some way, a pair rests until its bodies have travelled far enough to use
// up the room in its gap, and their outlines then mostly show that there is more.
#include "physics/contacts.h"

#include "physics/geometry.h"
#include "physics/roles.h"
#include "physics/space.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>
#include <tandem/contacts.h>

// Metres. Rapier lets solids bounce off each other from this far apart, so that counts as touching.
static const float SOLID_GAP = 0.02F;
// Metres by which a pair must part again, so that one which trembles at the limit does not flicker.
static const float LEEWAY = 0.02F;
// Metres that a body travels before it looks for neighbours again.
static const float ROAM = 0.1F;

// ---- Stirring

static tdi_toucher *stir(td_world *world, tdi_touch_graph *graph, uint64_t id, tdi_stir how) {
    uint32_t number = tdi_add_toucher(world, graph, id);
    if (number == TDI_ABSENT) {
        return NULL;
    }
    tdi_toucher *body = &graph->bodies.items[number];
    if (body->stir == TDI_UNSTIRRED && !TDI_PUSH(&world->allocator, &graph->stirred, number)) {
        tdi_world_out_of_memory(world);
        return NULL;
    }
    body->stir = how > body->stir ? how : body->stir;
    body->is_placed = false;
    return body;
}

void tdi_stir_body(td_world *world, tdi_touches *touches, uint64_t id) {
    stir(world, &touches->graph, id, TDI_MOVED);
}

void tdi_carry_body(td_world *world, tdi_touches *touches, uint64_t id, td_transform pose) {
    tdi_toucher *body = stir(world, &touches->graph, id, TDI_MOVED);
    if (body) {
        body->travel += tdi_place_outline(&body->outline, pose);
        body->is_placed = true;
    }
}

void tdi_redefine_body(td_world *world, tdi_touches *touches, uint64_t id, const tdi_body_def *def) {
    tdi_toucher *body = stir(world, &touches->graph, id, TDI_REDEFINED);
    if (body) {
        body->role = def ? def->role : 0;
    }
    if (body && def) {
        body->layers = def->layers;
        body->outline = tdi_outline_of(&def->form);
    }
}

bool tdi_find_layers_of(const tdi_touches *touches, uint64_t id, tdi_layers *layers) {
    uint32_t number = tdi_map_get(&touches->graph.by_id, id);
    if (number == TDI_ABSENT || touches->graph.bodies.items[number].role == 0) {
        return false;
    }
    *layers = touches->graph.bodies.items[number].layers;
    return true;
}

// ---- Beginning and ending

// One step's look at the contacts.
typedef struct review {
    td_world *world;
    const tdi_rapier *rapier;
    tdi_touches *touches;
    tdi_touch_graph *graph;
    uint32_t searcher; // The body that is looking for neighbours.
} review;

static uint64_t order_of(td_entity entity) {
    return (uint64_t)entity.index << 32 | entity.generation;
}

static void note_turn(const review *r, tdi_touch_turn_list *turns, uint32_t number) {
    const tdi_touch *touch = &r->graph->open.items[number];
    if (!TDI_PUSH(&r->world->allocator, turns,
                  (tdi_touch_turn){order_of(touch->a), order_of(touch->b), number})) {
        tdi_world_out_of_memory(r->world);
    }
}

static const char *label_of(td_world *world, td_entity entity) {
    return TD_HAS(world, entity, td_body) ? TD_GET(world, entity, td_body).label
                                          : TD_GET(world, entity, td_collider).label;
}

static void begin_touch(const review *r, tdi_pair *pair, tdi_touch *touch) {
    for (int side = 0; side < 2; side++) {
        const char *label = label_of(r->world, side ? touch->b : touch->a);
        for (size_t i = 0; i < TD_MAX_LABEL && label[i]; i++) {
            touch->labels[side][i] = label[i];
        }
    }
    pair->touch = tdi_add_touch(r->world, r->graph, touch);
    if (pair->touch != TDI_ABSENT) {
        note_turn(r, &r->touches->begun, pair->touch);
    }
}

static void end_touch(const review *r, tdi_pair *pair) {
    if (pair->touch != TDI_ABSENT) {
        note_turn(r, &r->touches->ended, pair->touch);
        pair->touch = TDI_ABSENT;
    }
}

static int compare_turns(const void *first, const void *second) {
    const tdi_touch_turn *x = first, *y = second;
    return x->a != y->a ? (x->a > y->a) - (x->a < y->a) : (x->b > y->b) - (x->b < y->b);
}

static void emit(const td_step *step, tdi_touch_graph *graph, tdi_touch_turn_list *turns, bool began) {
    if (turns->count > 1) {
        qsort(turns->items, turns->count, sizeof(tdi_touch_turn), compare_turns);
    }
    for (uint32_t i = 0; i < turns->count; i++) {
        const tdi_touch *touch = &graph->open.items[turns->items[i].touch];
        td_contact contact = {.began = began,
                              .sensor = touch->is_sensor,
                              .a = touch->a,
                              .b = touch->b,
                              .labelA = touch->labels[0],
                              .labelB = touch->labels[1],
                              .point = touch->point,
                              .normal = touch->normal};
        td_emit(step, TD_TO_ROOM, TD_WHOLE(td_contact, contact));
        if (!began) {
            tdi_free_touch(graph, turns->items[i].touch);
        }
    }
    turns->count = 0;
}

// ---- Finding neighbours

static uint32_t roles_touched_by(uint32_t role) {
    uint32_t all = TDI_ROLES_SOLID | TDI_ROLES_SENSOR | TDI_ROLES_WALKER;
    if (role & TDI_ROLES_WALKER) {
        return all & ~(role == TDI_ROLE_BLOCKER ? TDI_ROLE_WALKER : TDI_ROLES_WALKER);
    }
    return role & TDI_ROLES_STILL ? all & ~TDI_ROLES_STILL : all;
}

static void meet(void *context, uint64_t id, uint32_t role) {
    (void)role;
    const review *r = context;
    tdi_touch_graph *graph = r->graph;
    uint32_t other = tdi_map_get(&graph->by_id, id);
    if (other == TDI_ABSENT) {
        return; // Memory ran out as it was made.
    }
    uint32_t mark = graph->bodies.items[other].mark;
    tdi_pair *pair = mark < graph->pairs.count ? &graph->pairs.items[mark] : NULL;
    // Only the searcher's pairs are lost, so a mark from an earlier search cannot pass for one of them.
    if (pair && pair->is_lost && (pair->bodies[0] == other || pair->bodies[1] == other)) {
        pair->is_lost = false;
    } else {
        tdi_add_pair(r->world, graph, r->searcher, other);
    }
}

// Pairs the body with those that it could touch before either of the two has roamed far enough to look again.
static void find_neighbours(review *r, uint32_t number) {
    tdi_touch_graph *graph = r->graph;
    tdi_toucher *body = &graph->bodies.items[number];
    TDI_EACH_LINK(link, graph, body) {
        tdi_pair *pair = tdi_linked_pair(graph, link);
        pair->is_lost = true;
        pair->due = body->stir == TDI_REDEFINED ? 0 : pair->due;
        graph->bodies.items[tdi_linked_body(graph, link)].mark = link / 2;
    }
    if (body->role != 0) {
        tdi_bounds near =
            tdi_grow_bounds(tdi_bounds_of_outline(&body->outline), SOLID_GAP + LEEWAY + 2 * ROAM);
        r->searcher = number;
        tdi_rapier_each_near(r->rapier, &near,
                             &(tdi_sieve){body->id, roles_touched_by(body->role), body->layers}, meet, r);
    }
    body->searched_at = body->travel;
    TDI_EACH_LINK(link, graph, body) {
        if (tdi_linked_pair(graph, link)->is_lost) {
            end_touch(r, tdi_linked_pair(graph, link));
            tdi_free_pair(graph, link / 2);
        }
    }
}

static void follow(review *r, uint32_t number) {
    tdi_toucher *body = &r->graph->bodies.items[number];
    td_transform pose;
    if (!body->is_placed && tdi_rapier_pose(r->rapier, body->id, &pose)) {
        body->travel += tdi_place_outline(&body->outline, pose);
    }
    if (body->stir == TDI_REDEFINED || body->travel - body->searched_at > ROAM) {
        find_neighbours(r, number);
    }
}

// ---- Judging a pair

// A pair's plane belongs to its side of lower rank, since a mesh can only give planes and a walker's capsule
// is measured against them exactly.
static int rank_of(uint32_t role) {
    return role & TDI_ROLES_STILL ? 0 : role & TDI_ROLES_WALKER ? 2 : 1;
}

static bool is_sensed(const tdi_toucher *a, const tdi_toucher *b) {
    return (a->role | b->role) & TDI_ROLES_SENSOR;
}

// Whether a beginning's fields would still be true of the two.
static bool still_describes(td_world *world, const tdi_touch *touch, const tdi_toucher *a,
                            const tdi_toucher *b) {
    return touch->is_sensor == is_sensed(a, b) &&
           (a->stir != TDI_REDEFINED || strcmp(label_of(world, touch->a), touch->labels[0]) == 0) &&
           (b->stir != TDI_REDEFINED || strcmp(label_of(world, touch->b), touch->labels[1]) == 0);
}

// Asks Rapier. Returns metres by which the gap may then change without ending a touch.
static float measure(const review *r, tdi_pair *pair, const tdi_toucher *a, const tdi_toucher *b,
                     float limit) {
    bool leads = rank_of(a->role) <= rank_of(b->role);
    tdi_plane plane;
    if (!tdi_rapier_between(r->rapier, leads ? a->id : b->id, leads ? b->id : a->id, limit, &plane)) {
        end_touch(r, pair);
        return 0;
    }
    pair->near = plane.point;
    if (pair->touch != TDI_ABSENT) {
        return limit - (plane.gap > 0 ? plane.gap : 0) - a->outline.blur - b->outline.blur;
    }
    if (plane.gap < limit) {
        begin_touch(r, pair,
                    &(tdi_touch){.a = tdi_entity_of_body(a->id),
                                 .b = tdi_entity_of_body(b->id),
                                 .point = plane.point,
                                 .normal = td_v3_scale(plane.normal, leads ? 1 : -1),
                                 .is_sensor = is_sensed(a, b)});
    }
    return 0;
}

static void judge(const review *r, tdi_pair *pair) {
    const tdi_toucher *a = &r->graph->bodies.items[pair->bodies[0]];
    const tdi_toucher *b = &r->graph->bodies.items[pair->bodies[1]];
    bool is_redefined = a->stir == TDI_REDEFINED || b->stir == TDI_REDEFINED;
    if (is_redefined && pair->touch != TDI_ABSENT &&
        !still_describes(r->world, &r->graph->open.items[pair->touch], a, b)) {
        end_touch(r, pair);
    }
    bool is_open = pair->touch != TDI_ABSENT;
    float limit = (is_sensed(a, b) ? 0 : SOLID_GAP) + (is_open ? LEEWAY : 0);
    float room = (is_open ? tdi_room_under : tdi_room_over)(&a->outline, &b->outline, limit, &pair->near);
    pair->due = a->travel + b->travel + (room > 0 ? room : measure(r, pair, a, b, limit));
}

TD_INLINE void judge_if_due(const review *r, tdi_pair *pair) {
    const tdi_toucher *a = &r->graph->bodies.items[pair->bodies[0]];
    const tdi_toucher *b = &r->graph->bodies.items[pair->bodies[1]];
    if (a->travel + b->travel >= pair->due && (a->stir != TDI_UNSTIRRED || b->stir != TDI_UNSTIRRED)) {
        judge(r, pair);
    }
}

// When most bodies were stirred, one pass through memory is far quicker than following each one's list.
static void judge_pairs(const review *r) {
    const tdi_touch_graph *graph = r->graph;
    if (graph->stirred.count > graph->bodies.count / 2) {
        for (uint32_t i = 0; i < graph->pairs.count; i++) {
            if (graph->pairs.items[i].bodies[0] != TDI_ABSENT) {
                judge_if_due(r, &graph->pairs.items[i]);
            }
        }
        r->touches->visits += graph->pairs.count;
        return;
    }
    for (uint32_t i = 0; i < graph->stirred.count; i++) {
        TDI_EACH_LINK(link, graph, &graph->bodies.items[graph->stirred.items[i]]) {
            // If both were stirred, the first side judges.
            if (link % 2 == 0 || graph->bodies.items[tdi_linked_body(graph, link)].stir == TDI_UNSTIRRED) {
                judge_if_due(r, tdi_linked_pair(graph, link));
            }
            r->touches->visits++;
        }
    }
}

void tdi_report_contacts(const td_step *step) {
    const tdi_space *space = tdi_space_of(step->world);
    if (!space) {
        return;
    }
    tdi_touches *touches = tdi_touches_of(step->world);
    tdi_touch_graph *graph = &touches->graph;
    review r = {step->world, space->rapier, touches, graph, 0};
    touches->visits += graph->stirred.count;
    for (uint32_t i = 0; i < graph->stirred.count; i++) {
        follow(&r, graph->stirred.items[i]);
    }
    judge_pairs(&r);
    emit(step, graph, &touches->ended, false);
    emit(step, graph, &touches->begun, true);
    for (uint32_t i = 0; i < graph->stirred.count; i++) {
        tdi_toucher *body = &graph->bodies.items[graph->stirred.items[i]];
        body->stir = TDI_UNSTIRRED;
        if (body->role == 0 && body->first == TDI_ABSENT) {
            tdi_free_toucher(graph, graph->stirred.items[i]);
        }
    }
    graph->stirred.count = 0;
}

// ---- For those who hear them

static bool put_first(td_contact *contact, bool is_a, bool is_b) {
    if (!is_a && is_b) {
        td_contact heard = *contact;
        contact->a = heard.b;
        contact->b = heard.a;
        contact->labelA = heard.labelB;
        contact->labelB = heard.labelA;
        contact->normal = td_v3_scale(heard.normal, -1);
    }
    return is_a || is_b;
}

bool td_contact_by_label(td_contact *contact, const char *label) {
    return put_first(contact, strcmp(contact->labelA, label) == 0, strcmp(contact->labelB, label) == 0);
}

bool td_contact_by_entity(td_contact *contact, td_entity entity) {
    return put_first(contact, td_same(contact->a, entity), td_same(contact->b, entity));
}

uint32_t td_touching(td_world *world, td_entity entity, td_entity *found, uint32_t capacity) {
    const tdi_touches *touches = tdi_touches_of(world);
    uint32_t number = touches ? tdi_map_get(&touches->graph.by_id, tdi_entity_key(entity)) : TDI_ABSENT;
    if (number == TDI_ABSENT) {
        return 0;
    }
    const tdi_touch_graph *graph = &touches->graph;
    tdi_lowest touching = {.capacity = capacity};
    touching.found = found;
    TDI_EACH_LINK(link, graph, &graph->bodies.items[number]) {
        if (tdi_linked_pair(graph, link)->touch != TDI_ABSENT) {
            tdi_keep_lowest(&touching, graph->bodies.items[tdi_linked_body(graph, link)].id, 0);
        }
    }
    return touching.count;
}
