#include "physics/edits.h"

#include "physics/checks.h"
#include "physics/contacts.h"
#include "physics/geometry.h"
#include "physics/history.h"
#include "physics/roles.h"
#include "world/world.h"

#include <tandem/casts.h>

// The last box grows to take in one that meets it, or for which there is no room.
static void note_change(tdi_space *space, const tdi_summary *body) {
    if (!(body->role & (TDI_ROLE_FIXED | TDI_ROLE_MOVING))) {
        return;
    }
    tdi_solid_changes *changes = &space->changes[body->role == TDI_ROLE_FIXED ? TD_FIXED : TD_KINEMATIC];
    tdi_bounds *last = changes->count ? &changes->boxes[changes->count - 1] : NULL;
    if (last && (changes->count == TDI_MAX_CHANGES || tdi_bounds_meet(*last, body->bounds))) {
        *last = tdi_join_bounds(*last, body->bounds);
    } else {
        changes->boxes[changes->count++] = body->bounds;
    }
}

static tdi_summary summary_of(const tdi_space *space, const tdi_body_edit *edit) {
    tdi_summary summary = {0};
    // Walkers are no solids, and a lift is placed only to be moved again.
    if (edit->kind != TDI_EDIT_PLACE) {
        tdi_rapier_summary(space->rapier, edit->id, &summary);
    }
    return summary;
}

void tdi_edit_body(td_world *world, tdi_space *space, td_entity entity, tdi_body_edit edit) {
    edit.id = tdi_entity_key(entity);
    tdi_summary before = summary_of(space, &edit);
    tdi_edit_outcome outcome = tdi_rapier_edit(space->rapier, &edit);
    bool is_redefined = edit.kind == TDI_EDIT_MAKE || edit.kind == TDI_EDIT_REMOVE;
    if (outcome == TDI_UNCHANGED && !is_redefined) {
        return;
    }
    if (outcome == TDI_REFUSED) {
        tdi_blame_body(world, entity, "its model is too thin or too small to make a collider of");
        edit.kind = TDI_EDIT_REMOVE;
    }
    tdi_remember_edit(world, &edit);
    tdi_summary after = summary_of(space, &edit);
    note_change(space, &before);
    note_change(space, &after);
    if (is_redefined) {
        tdi_redefine_body(world, tdi_touches_of(world), edit.id,
                          edit.kind == TDI_EDIT_MAKE ? &edit.def : NULL);
    } else {
        tdi_stir_body(world, tdi_touches_of(world), edit.id);
    }
}

void tdi_announce_changes(const td_step *step, tdi_space *space, td_collider_kind kind) {
    tdi_solid_changes *changes = &space->changes[kind];
    for (uint32_t i = 0; i < changes->count; i++) {
        // Adding 0 leaves one zero where fminf may give either.
        td_vec3 zero = {0, 0, 0};
        td_solids_changed changed = {.kind = kind,
                                     .min = td_v3_add(changes->boxes[i].min, zero),
                                     .max = td_v3_add(changes->boxes[i].max, zero)};
        td_emit(step, TD_TO_ROOM, TD_WHOLE(td_solids_changed, changed));
    }
    changes->count = 0;
}
