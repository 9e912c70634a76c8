#include "step/writes.h"

#include "base/hash.h"
#include "schema/packed.h"
#include "schema/record.h"
#include "step/builder.h"
#include "step/moves.h"
#include "step/runtime.h"

void td_list_guard(td_builder *builder, const td_trait *trait, td_guard_fn *guard) {
    td_list_trait(builder, trait);
    if (!tdi_is_building(builder)) {
        return;
    }
    bool is_writable = false;
    for (uint32_t f = 0; f < trait->field_count; f++) {
        is_writable |= trait->fields[f].client_writable;
    }
    td_game *game = builder->game;
    tdi_guard listed = {guard, tdi_schema_find(&game->schema, trait, NULL)->id};
    if (!guard || !is_writable) {
        td_fail(&builder->error, TD_BAD_DEFINITION,
                "a guard on '%s' needs a function, and a field of that trait that is TD_CLIENT_WRITABLE",
                tdi_title(trait));
    } else if (!TDI_PUSH(&game->def.allocator, &game->guards, listed)) {
        tdi_out_of_memory(&builder->error);
    }
}

// ---- Refusals

uint64_t td_refusals_of(td_world *world, uint32_t player) {
    return TD_GET(world, td_seat(world, player), tdi_refusals).count;
}

void tdi_count_refusal(td_world *world, uint32_t player) {
    tdi_runtime_of(world)->refused_commands++;
    TD_PUT(world, td_seat(world, player), tdi_refusals, (tdi_refusals){td_refusals_of(world, player) + 1});
}

void tdi_refuse_player(td_world *world, uint32_t player, td_entity entity, td_refusal reason) {
    tdi_count_refusal(world, player);
    tdi_announce(world, TD_TRAIT_OF(td_refused),
                 &(td_refused){player, td_is_local(entity) ? TD_NONE : entity, reason});
}

// ---- Writes

static uint64_t hash_fields(td_world *world, const td_trait *trait, const void *record, td_field_set fields) {
    tdi_writer_clear(&world->scratch);
    for (uint32_t f = 0; f < trait->field_count; f++) {
        if (tdi_in_set(fields, f)) {
            tdi_pack_field(&world->scratch, &trait->fields[f], record);
        }
    }
    if (world->scratch.failed) {
        tdi_world_out_of_memory(world);
    }
    return tdi_hash(world->scratch.data, world->scratch.size, 0);
}

static bool is_rounded(const td_field *field) {
    const td_trait *inner = field->type->record;
    bool has_precision = field->precision > 0;
    for (uint32_t f = 0; inner && f < inner->field_count; f++) {
        has_precision |= inner->fields[f].precision > 0;
    }
    return has_precision;
}

// A client reads a field that points at a dead entity as none.
static void forget_the_dead(const td_world *world, const td_field *field, unsigned char *record) {
    for (uint32_t i = 0; field->type->kind == TD_KIND_ENTITY && i < tdi_item_count(field, record); i++) {
        td_entity target;
        memcpy(&target, record + tdi_item_offset(field, i), sizeof target);
        if (!td_is_alive(world, target)) {
            memset(record + tdi_item_offset(field, i), 0, sizeof target);
        }
    }
}

uint32_t tdi_base_of(td_world *world, const td_trait *trait, const void *record, td_field_set fields) {
    TDI_RECORD(seen, trait);
    memcpy(seen, record, trait->record_size);
    td_field_set exact = {0};
    for (uint32_t f = 0; f < trait->field_count; f++) {
        if (tdi_in_set(fields, f) && !is_rounded(&trait->fields[f])) {
            tdi_add_to_set(&exact, f);
            forget_the_dead(world, &trait->fields[f], seen);
        }
    }
    return (uint32_t)hash_fields(world, trait, seen, exact) | 1;
}

bool tdi_holds_already(td_world *world, const tdi_write *write) {
    const td_trait *trait = write->trait->declared;
    TDI_RECORD(held, trait);
    return td_get(world, write->entity, trait, held) &&
           hash_fields(world, trait, held, write->fields) ==
               hash_fields(world, trait, write->record, write->fields);
}

static bool is_guarded(const td_game *game, const tdi_trait *trait) {
    for (uint32_t i = 0; i < game->guards.count; i++) {
        if (game->guards.items[i].trait_id == trait->id) {
            return true;
        }
    }
    return false;
}

// The engine's own client-writable traits are meant for an entity's owner.
static bool may_write_shared(td_world *world, const tdi_write *write) {
    const td_trait *trait = write->trait->declared;
    bool is_engines = tdi_same_declaration(trait, TD_TRAIT_OF(td_transform)) ||
                      tdi_same_declaration(trait, TD_TRAIT_OF(td_velocity)) ||
                      tdi_is_moved(world, write->entity, trait);
    if (trait->flags & TD_TRAIT_OWNER_ONLY && td_owner(world, write->entity) != write->player) {
        return false;
    }
    return !is_engines || is_guarded(tdi_runtime_of(world)->game, write->trait);
}

static bool may_write(td_world *world, const tdi_write *write, td_authority authority) {
    const td_trait *trait = write->trait->declared;
    for (uint32_t f = 0; f < trait->field_count; f++) {
        if (tdi_in_set(write->fields, f) && !trait->fields[f].client_writable) {
            return false;
        }
    }
    if (td_is_none(td_seat(world, write->player)) || td_is_local(write->entity) ||
        !tdi_is_hashed(write->trait) || trait->flags & (TD_TRAIT_SERVER_ONLY | TD_TRAIT_EVENT) ||
        !td_has(world, write->entity, trait)) {
        return false;
    }
    if (authority.mode == TD_AUTHORITY_SHARED) {
        return may_write_shared(world, write);
    }
    return authority.mode == TD_AUTHORITY_CLIENT && authority.owner == write->player &&
           !tdi_is_moved(world, write->entity, trait);
}

static bool passes_guards(td_world *world, const tdi_write *write, const void *old, const void *proposed) {
    const td_game *game = tdi_runtime_of(world)->game;
    td_entity body = TD_GET(world, td_seat(world, write->player), td_player).body;
    td_write seen = {world, write->player, body, write->entity, old, proposed};
    // Played alone, a guard that met local entities would answer differently in a replay.
    tdi_scope scope = world->scope;
    world->scope = TDI_SCOPE_SHARED;
    bool passes = true;
    for (uint32_t i = 0; passes && i < game->guards.count; i++) {
        passes = game->guards.items[i].trait_id != write->trait->id || game->guards.items[i].run(&seen);
    }
    world->scope = scope;
    return passes;
}

static bool refuse(td_world *world, const tdi_write *write, td_refusal reason) {
    tdi_refuse_player(world, write->player, write->entity, reason);
    return false;
}

bool tdi_apply_write(td_world *world, const tdi_write *write) {
    const td_trait *trait = write->trait->declared;
    td_authority authority = TD_GET(world, write->entity, td_authority);
    if (!may_write(world, write, authority)) {
        return refuse(world, write, TD_REFUSED_NOT_THEIRS);
    }
    if (!tdi_check_fields(trait, write->record, write->fields, NULL)) {
        return refuse(world, write, TD_REFUSED_BAD_VALUE);
    }
    if (tdi_holds_already(world, write)) {
        return true;
    }
    TDI_RECORD(old, trait);
    TDI_RECORD(proposed, trait);
    td_get(world, write->entity, trait, old);
    memcpy(proposed, old, trait->record_size);
    tdi_copy_fields(trait, proposed, write->record, write->fields);
    if (write->base && write->base != tdi_base_of(world, trait, old, write->fields)) {
        return false;
    }
    if (!passes_guards(world, write, old, proposed)) {
        return refuse(world, write, TD_REFUSED_BY_GUARD);
    }
    if (!td_set(world, write->entity, (td_props){trait, write->record, NULL, &write->fields})) {
        return false;
    }
    if (authority.mode == TD_AUTHORITY_SHARED) {
        tdi_announce(world, TD_TRAIT_OF(td_accepted),
                     &(td_accepted){write->player, write->entity, write->trait->name});
    }
    return true;
}
