#include "scene/orders.h"

#include "scene/declare.h"
#include "schema/named.h"
#include "schema/record.h"

#include <tandem/prediction.h>
#include <tandem/query.h>
#include <tandem/view.h>

// On a seat, from the first order that takes its body away: the one that the game gave. That is made to
// outlast a change of scene, as it would if the player controlled it.
TD_TRAIT(own_body, "tdOwnBody", TD_SERVER_ONLY, TD_REF(entity), TD_BOOL(wasLasting, false));

// On an entity that an order gave to a player: who moved it before.
TD_TRAIT(possession, "tdPossession", TD_SERVER_ONLY, TD_ENUM(td_authority_mode, mode, TD_AUTHORITY_SERVER),
         TD_U32(owner, 0), TD_BOOL(wasPredicted, false));

// ---- Control

static td_referee *referee_of(td_world *world) {
    return &tdi_runtime_of(world)->referee;
}

static void note_own_body(td_world *world, td_entity seat) {
    td_entity body = TD_GET(world, seat, td_player).body;
    if (!TD_HAS(world, seat, own_body)) {
        TD_PUT(world, seat, own_body, (own_body){body, TD_HAS(world, body, td_lasting)});
        TD_ADD(world, body, td_lasting);
    }
}

static void take_back(td_world *world, td_entity entity) {
    possession before;
    if (td_get(world, entity, TD_TRAIT_OF(possession), &before)) {
        bool has_left = before.mode == TD_AUTHORITY_CLIENT && td_is_none(td_seat(world, before.owner));
        TD_PUT(world, entity, td_authority,
               (td_authority){has_left ? TD_AUTHORITY_SERVER : before.mode, before.owner});
        if (!before.wasPredicted) {
            TD_REMOVE(world, entity, td_predicted);
        }
        TD_REMOVE(world, entity, possession);
    }
    td_release_control(referee_of(world), entity);
}

static void send_home(td_world *world, td_entity seat) {
    own_body home = TD_GET(world, seat, own_body);
    uint32_t player = TD_GET(world, seat, td_player).number;
    uint32_t occupant = TD_GET(world, home.entity, td_control).player;
    if (occupant && occupant != player) {
        return;
    }
    take_back(world, home.entity);
    td_give_control(referee_of(world), player, home.entity);
    if (!home.wasLasting) {
        TD_REMOVE(world, home.entity, td_lasting);
    }
    TD_REMOVE(world, seat, own_body);
}

static void release(td_world *world, td_entity entity) {
    td_entity seat = TD_GET(world, entity, td_control).seat;
    note_own_body(world, seat);
    take_back(world, entity);
    if (!td_same(TD_GET(world, seat, own_body).entity, entity)) {
        send_home(world, seat);
    }
}

// A body that a client moved goes to the player's client. The room moves any other walker, and they predict
// it.
static bool control(td_world *world, uint32_t player, td_entity entity) {
    td_entity seat = td_seat(world, player);
    if (td_is_none(seat)) {
        return false;
    }
    release(world, entity);
    note_own_body(world, seat);
    take_back(world, TD_GET(world, seat, td_player).body);
    td_authority authority = TD_GET(world, entity, td_authority);
    TD_PUT(world, entity, possession,
           (possession){authority.mode, authority.owner, TD_HAS(world, entity, td_predicted)});
    const td_trait *walker = td_find_trait(world, "body");
    if (authority.mode == TD_AUTHORITY_CLIENT) {
        td_hand_over(referee_of(world), entity, player);
    } else if (walker && td_has(world, entity, walker)) {
        TD_PUT(world, entity, td_authority, (td_authority){TD_AUTHORITY_SERVER, player});
        TD_ADD(world, entity, td_predicted);
    }
    return td_give_control(referee_of(world), player, entity);
}

static void send_all_home(td_world *world) {
    TD_READ_EACH(world, it, TD_HAVING(possession)) {
        take_back(world, it.entity);
    }
    TD_READ_EACH(world, it, TD_HAVING(own_body)) {
        send_home(world, it.entity);
    }
}

// ---- Obeying

static bool is_for(const tdi_order *order, const td_trait *trait) {
    return order->props.trait && tdi_same_declaration(order->props.trait, trait);
}

static td_entity spawn(td_world *world, const tdi_order *order) {
    if (!order->props.record || !is_for(order, TD_TRAIT_OF(td_transform))) {
        return TD_NONE;
    }
    td_transform at = *(const td_transform *)order->props.record;
    return order->calls.size ? tdi_spawn_baked(world, order->name, order->calls, at)
                             : TD_SPAWN_PREFAB(world, order->name, at);
}

// A plain write would be lost under the moves that the entity's owner has in flight or, on a child that was
// made in this step, under the offset that it was made with.
static bool keep_where_put(td_world *world, td_entity entity) {
    td_entity parent = TD_GET(world, entity, td_parent).entity;
    if (td_is_alive(world, parent)) {
        td_attach(world, entity, parent);
    }
    return !td_owner(world, entity) ||
           td_teleport(referee_of(world), entity, TD_GET(world, entity, td_transform));
}

static bool set(td_world *world, td_entity entity, const tdi_order *order) {
    return td_set(world, entity, order->props) &&
           (!is_for(order, TD_TRAIT_OF(td_transform)) || keep_where_put(world, entity));
}

static td_entity obey(td_world *world, const tdi_order *order) {
    td_entity entity = order->entity;
    if (world->is_replica || td_is_local(entity) || !td_is_alive(world, entity)) {
        return TD_NONE;
    }
    switch (order->kind) {
    case TDI_ORDER_SPAWN:
        return spawn(world, order);
    case TDI_ORDER_DESTROY:
        release(world, entity);
        return td_destroy(world, entity) ? entity : TD_NONE;
    case TDI_ORDER_SET:
        return order->props.trait && set(world, entity, order) ? entity : TD_NONE;
    case TDI_ORDER_REMOVE:
        return order->props.trait && td_remove(world, entity, order->props.trait) ? entity : TD_NONE;
    case TDI_ORDER_PART:
        return td_part_of(world, entity, order->name);
    case TDI_ORDER_CONTROL:
        return control(world, order->player, entity) ? entity : TD_NONE;
    case TDI_ORDER_RELEASE:
        release(world, entity);
        return entity;
    case TDI_ORDER_HOMECOMING:
        send_all_home(world);
        return entity;
    }
    return TD_NONE;
}

static td_entity obey_with_props(td_world *world, tdi_cursor *cursor, tdi_order order,
                                 const td_trait *trait) {
    TDI_RECORD(record, trait);
    td_field_set passed = {0};
    order.props = (td_props){.trait = trait, .record = record, .passed = &passed};
    td_error error;
    bool is_valid = tdi_take_named(cursor, trait, record, &passed) &&
                    (tdi_check_fields(trait, record, passed, &error) || tdi_world_keep(world, &error));
    return is_valid ? obey(world, &order) : TD_NONE;
}

static td_entity take_and_obey(td_world *world, tdi_cursor *cursor) {
    tdi_order order = {.kind = (tdi_order_kind)tdi_take_u8(cursor)};
    order.player = (uint32_t)tdi_take_varint(cursor);
    order.entity = tdi_take_entity(cursor);
    order.name = tdi_take_string(cursor);
    order.calls = tdi_take_bytes(cursor);
    const char *name = tdi_take_string(cursor);
    if (!*name) {
        return cursor->failed ? TD_NONE : obey(world, &order);
    }
    const tdi_trait *trait = tdi_schema_trait(world->schema, name);
    if (!trait) {
        tdi_take_named(cursor, NULL, NULL, NULL);
        return TD_NONE;
    }
    return obey_with_props(world, cursor, order, trait->declared);
}

// An order that fails is its giver's fault, and must not fail the step.
static td_entity obey_next(td_world *world, tdi_cursor *cursor, td_error *error) {
    bool had_fault = world->fault.status != TD_OK;
    td_entity made = take_and_obey(world, cursor);
    if (!had_fault && world->fault.status != TD_OK) {
        td_world_check(world, error);
    } else if (td_is_none(made)) {
        td_fail(error, TD_BAD_CALL, "the world cannot do that now");
    }
    return made;
}

td_entity tdi_give_order(td_world *world, const tdi_order *order, tdi_writer *obeyed, td_error *error) {
    td_props props = order->props;
    size_t start = obeyed->size;
    tdi_put_u8(obeyed, (uint8_t)order->kind);
    tdi_put_varint(obeyed, order->player);
    tdi_put_entity(obeyed, td_is_none(order->entity) ? TD_ROOT : order->entity);
    tdi_put_string(obeyed, order->name);
    tdi_put_bytes(obeyed, order->calls);
    const tdi_store *store = props.trait ? tdi_store_of(world, props.trait) : NULL;
    tdi_put_string(obeyed, store ? store->trait->name : "");
    if (store) {
        tdi_put_named(obeyed, props.trait, props.record ? props.record : props.trait->defaults,
                      props.passed ? *props.passed : TDI_ALL_FIELDS);
    }
    if (obeyed->failed) {
        obeyed->size = start;
        obeyed->failed = false;
        tdi_out_of_memory(error);
        return TD_NONE;
    }
    // It is read back, so that what is done here is exactly what a replay does.
    tdi_cursor cursor = tdi_cursor_over((td_bytes){obeyed->data + start, obeyed->size - start});
    uint64_t structure = world->structure;
    td_entity made = obey_next(world, &cursor, error);
    bool is_search = order->kind == TDI_ORDER_PART || order->kind == TDI_ORDER_SPAWN;
    if (is_search && world->structure == structure) {
        obeyed->size = start;
    }
    return made;
}

static void obey_recorded(td_world *world, td_bytes orders) {
    tdi_cursor cursor = tdi_cursor_over(orders);
    while (cursor.left) {
        obey_next(world, &cursor, NULL);
    }
    if (cursor.failed) {
        td_world_fail(world, TD_BAD_DATA, "the step's orders are damaged");
    }
}

static void draw_shape(td_view *v) {
    tdi_plain_shape shape = TD_READ(v, tdi_plain_shape);
    td_material paint = TD_READ(v, td_material);
    TD_DRAW(v, td_shape, .form = shape.form, .size = shape.size, .color = paint.color,
            .roughness = paint.roughness, .metalness = paint.metalness, .glow = paint.glow,
            .opacity = paint.opacity);
}

void tdi_list_orders(td_builder *b) {
    static const tdi_hooks hooks = {.obey = obey_recorded};
    tdi_list_hooks(b, &hooks);
    TD_LIST_TRAIT(b, tdi_modded);
    TD_LIST_TRAIT(b, own_body);
    TD_LIST_TRAIT(b, possession);
    TD_VIEW(b, tdi_plain_shape, draw_shape);
}
