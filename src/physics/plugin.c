#include "physics/bodies.h"
#include "physics/contacts.h"
#include "physics/definitions.h"
#include "physics/filter.h"
#include "physics/looks.h"
#include "physics/passage.h"
#include "physics/placements.h"
#include "physics/scene_checks.h"
#include "physics/touches.h"
#include "physics/walkers.h"
#include "step/hooks.h"

#include <tandem/casts.h>
#include <tandem/contacts.h>
#include <tandem/prediction.h>
#include <tandem/scene.h>

float td_gravity_on(td_world *world, td_entity entity) {
    return -TD_GET(world, TD_ROOT, td_physics_options).gravity * TD_GET(world, entity, td_gravity).scale;
}

static void mirrorBodies(const td_step *step) {
    tdi_mirror_bodies(step, true);
}

static void fitWalkers(const td_step *step) {
    tdi_fit_walkers(step->world);
}

static void moveBodies(const td_step *step) {
    tdi_filter_props(step);
    tdi_move_bodies(step);
}

static void moveWalkers(const td_step *step) {
    tdi_filter_walkers(step);
    tdi_move_walkers(step);
}

static void reportContacts(const td_step *step) {
    if (!td_is_replaying(step->world)) {
        tdi_report_contacts(step);
    }
}

static void notePlacements(const td_step *step) {
    tdi_note_placements(step);
}

TD_PLUGIN(td_physics_plugin, b, .name = "physics", .description = "Moves rigid bodies and walkers.",
          .options = TD_TRAIT_OF(td_physics_options), .is_engine = true) {
    static const tdi_hooks hooks = {.open = tdi_open_touches,
                                    .has_body = tdi_has_shape,
                                    .is_moved = tdi_is_moved_trait,
                                    .take_move = tdi_take_move_command,
                                    .check_declared = tdi_check_declared_bodies};
    tdi_list_hooks(b, &hooks);
    TD_VIEW(b, td_collider, tdi_draw_collider, .is_fallback = true);
    TD_VIEW(b, td_body, tdi_draw_walker, .instead_of = TD_TRAIT_OF(td_model));
    TD_VIEW(b, td_body, tdi_draw_capsule, .is_fallback = true);
    TD_LIST_TRAIT(b, td_sensors);
    TD_LIST_TRAIT(b, tdi_trail);
    TD_LIST_TRAIT(b, tdi_carriage);
    TD_LIST_TRAIT(b, tdi_placement);
    TD_LIST_TRAIT(b, tdi_last_moved);
    tdi_list_filter(b);
    TD_LIST_TRAIT(b, td_contact);
    TD_LIST_TRAIT(b, td_solids_changed);
    TD_BEHAVIOUR(b, td_gravity, .description = "Scales gravity for this body. Below 0 it falls upward.",
                 .trust = TD_BOTH);
    TD_SYSTEM(b, TD_INPUT, mirrorBodies, .side = TD_BOTH);
    TD_SYSTEM(b, TD_MOTION, fitWalkers);
    TD_SYSTEM(b, TD_PHYSICS, moveBodies, .side = TD_BOTH);
    TD_SYSTEM(b, TD_PHYSICS, moveWalkers, .side = TD_BOTH);
    TD_SYSTEM(b, TD_PHYSICS, reportContacts, .side = TD_BOTH);
    TD_SYSTEM(b, TD_PHYSICS, notePlacements);
}
