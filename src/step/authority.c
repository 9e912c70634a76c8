// What a game's systems do with authority: ask about it, move it, and propose changes under it.
#include "schema/named.h"
#include "schema/record.h"
#include "step/commands.h"
#include "step/overlay.h"
#include "step/runtime.h"
#include "step/writes.h"

td_relation td_relation_to(td_world *world, td_entity entity) {
    td_authority authority = TD_GET(world, entity, td_authority);
    if (td_is_local(entity)) {
        return TD_RELATION_LOCAL;
    }
    if (authority.mode == TD_AUTHORITY_SHARED) {
        return TD_RELATION_SHARED;
    }
    uint32_t holder = authority.mode == TD_AUTHORITY_CLIENT ? authority.owner : 0;
    return holder == td_local_player(world) ? TD_RELATION_LOCAL : TD_RELATION_REMOTE;
}

bool td_hand_over(td_referee *referee, td_entity entity, uint32_t player) {
    td_world *world = referee->world;
    td_authority authority = {player ? TD_AUTHORITY_CLIENT : TD_AUTHORITY_SERVER, player};
    return !(player && td_is_none(td_seat(world, player))) && TD_PUT(world, entity, td_authority, authority);
}

bool td_teleport(td_referee *referee, td_entity entity, td_transform to) {
    td_world *world = referee->world;
    if (!tdi_check_fields(TD_TRAIT_OF(td_transform), &to, TDI_ALL_FIELDS, NULL)) {
        return td_world_fail(world, TD_BAD_CALL, "a teleport needs a finite position and rotation");
    }
    if (TD_HAS(world, entity, td_velocity)) {
        TD_PUT(world, entity, td_velocity, TD_DEFAULTS(td_velocity));
    }
    td_teleports teleports = TD_GET(world, entity, td_teleports);
    teleports.count++;
    return TD_PUT(world, entity, td_transform, to) && TD_PUT(world, entity, td_teleports, teleports);
}

// ---- Proposals

static bool check_proposal(td_world *world, td_props props, tdi_write *write) {
    td_error error;
    write->trait = tdi_game_find_trait(tdi_runtime_of(world)->game, props.trait, &error);
    td_field_set passed;
    if (!write->trait || !tdi_props_passed(props, &passed, &error)) {
        return tdi_world_keep(world, &error);
    }
    if (!write->trait->name || !tdi_reaches_everyone(write->trait->flags)) {
        return td_world_fail(world, TD_BAD_CALL,
                             "'%s' cannot be proposed: it must be a trait that every client holds",
                             tdi_title(props.trait));
    }
    for (uint32_t f = 0; f < props.trait->field_count; f++) {
        if (!tdi_in_set(passed, f)) {
            continue;
        }
        if (!props.trait->fields[f].client_writable) {
            return td_world_fail(world, TD_BAD_CALL,
                                 "%s.%s cannot be proposed: declare it TD_CLIENT_WRITABLE",
                                 write->trait->name, props.trait->fields[f].name);
        }
        tdi_add_to_set(&write->fields, f);
    }
    return tdi_check_fields(props.trait, props.record, write->fields, &error) ||
           tdi_world_keep(world, &error);
}

static bool show_until_answered(td_world *world, const tdi_write *write) {
    const td_trait *trait = write->trait->declared;
    if (tdi_holds_already(world, write)) {
        return true;
    }
    tdi_layer *layer = tdi_cover(world, write->entity, trait, write->fields);
    if (!layer) {
        return false;
    }
    layer->base = write->base;
    tdi_put_named(&layer->asked, trait, write->record, write->fields);
    // A Client system could not write it otherwise.
    tdi_scope scope = world->scope;
    world->scope = TDI_SCOPE_HOST;
    bool is_set = td_set(world, write->entity, (td_props){trait, write->record, NULL, &write->fields});
    world->scope = scope;
    return is_set && (!layer->asked.failed || tdi_world_out_of_memory(world));
}

bool td_propose(const td_step *step, uint32_t player, td_entity entity, td_props props) {
    td_world *world = step->world;
    tdi_write write = {.player = player, .entity = entity, .record = props.record};
    if (!check_proposal(world, props, &write)) {
        return false;
    }
    TDI_RECORD(old, props.trait);
    if (!td_get(world, entity, props.trait, old)) {
        return false;
    }
    if (step->referee && !player) {
        return td_set(world, entity, props);
    }
    if (td_relation_to(world, entity) != TD_RELATION_SHARED) {
        return false;
    }
    if (step->referee) {
        return td_world_role(world) == TD_ROLE_ALONE && tdi_apply_write(world, &write);
    }
    if (player != td_local_player(world) || tdi_runtime_of(world)->is_replaying) {
        return false;
    }
    write.base = tdi_base_of(world, props.trait, old, write.fields);
    return world->is_replica ? show_until_answered(world, &write) : tdi_submit_proposal(world, &write);
}

bool td_is_pending(td_world *world, td_entity entity, const td_trait *trait) {
    const tdi_overlay *overlay = tdi_overlay_of(world);
    for (uint32_t i = 0; overlay && i < overlay->layers.count; i++) {
        const tdi_layer *layer = &overlay->layers.items[i];
        if (!layer->is_loan && td_same(layer->entity, entity) &&
            tdi_same_declaration(layer->trait->declared, trait)) {
            return true;
        }
    }
    return false;
}
