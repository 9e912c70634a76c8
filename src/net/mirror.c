#include "net/mirror.h"

#include "net/codec.h"
#include "net/protocol.h"
#include "schema/named.h"
#include "schema/record.h"
#include "world/world.h"

#include <tandem/player.h>

bool tdi_mirror_write(tdi_mirror *mirror, const tdi_wire_trait *sent, td_entity entity, const void *record,
                      td_field_set fields) {
    td_world *world = mirror->world;
    tdi_store *store = tdi_store_by_id(world, sent->trait->id);
    if (!store) {
        return false;
    }
    if (!tdi_is_empty_set(sent->writable) && tdi_present_at(store, entity.index) & tdi_bit_of(entity.index)) {
        if (tdi_holder_of(world, entity) == td_local_player(world)) {
            // These are only the echo of this client's reports. The room's own changes come as rulings.
            fields = tdi_set_without(fields, sent->writable);
        } else if (store == tdi_store_of(world, TD_TRAIT_OF(td_transform))) {
            tdi_smoothing_will_move(&mirror->smoothing, world, entity);
        }
    }
    return tdi_store_write(world, store, entity.index, record, fields);
}

// ---- Rulings. Those whose age is not below `news` came with an earlier update.

static bool take_ruling(tdi_mirror *mirror, tdi_cursor *cursor, uint64_t news, bool *was_overruled) {
    bool is_new = tdi_take_varint(cursor) < news;
    bool overrules = tdi_take_u8(cursor);
    td_entity entity = tdi_take_entity(cursor);
    const tdi_wire_trait *sent = tdi_take_wire_trait(cursor, mirror->wire);
    if (!sent || sent->route > TDI_ROUTE_OWN || td_is_local(entity)) {
        return false;
    }
    const td_trait *trait = sent->trait->declared;
    TDI_RECORD(record, trait);
    td_field_set fields = tdi_take_exact(cursor, trait, record);
    *was_overruled |= is_new && overrules && mirror->frame;
    return !cursor->failed &&
           (!is_new || td_set(mirror->world, entity, (td_props){trait, record, NULL, &fields}));
}

static bool take_rulings(tdi_mirror *mirror, td_bytes rulings, uint64_t news) {
    bool was_overruled = false;
    for (tdi_cursor cursor = tdi_cursor_over(rulings); cursor.left;) {
        if (!take_ruling(mirror, &cursor, news, &was_overruled)) {
            return false;
        }
    }
    mirror->corrections += was_overruled;
    return true;
}

// ---- Updates

static bool take_update(tdi_cursor *message, tdi_update *update) {
    update->frame = tdi_take_varint(message);
    uint64_t step = tdi_take_varint(message);
    update->step = (int64_t)step;
    update->acts_done = tdi_take_varint(message);
    uint64_t filled = tdi_take_varint(message);
    for (uint32_t i = 0; i < TDI_SECTIONS; i++) {
        update->sections[i] = filled >> i & 1 ? tdi_take_bytes(message) : (td_bytes){0};
    }
    return !message->failed && step <= TDI_MAX_STEP && !(filled >> TDI_SECTIONS);
}

bool tdi_mirror_apply(tdi_mirror *mirror, tdi_cursor *message) {
    tdi_update update;
    mirror->clock = mirror->predicted = (td_bytes){0};
    if (!take_update(message, &update)) {
        return false;
    }
    if (update.frame <= mirror->frame) {
        return true;
    }
    update.news = update.frame - mirror->frame;
    if (!tdi_replica_take_state(mirror, &update) ||
        !take_rulings(mirror, update.sections[TDI_SECTION_RULINGS], update.news)) {
        return false;
    }
    tdi_smoothing_note_update(&mirror->smoothing, update.step);
    mirror->step = update.step;
    mirror->clock = update.sections[TDI_SECTION_CLOCK];
    mirror->predicted = update.sections[TDI_SECTION_PREDICTED];
    tdi_cursor answer = tdi_cursor_over(update.sections[TDI_SECTION_JOURNAL]);
    mirror->entries_done = answer.left ? tdi_take_varint(&answer) : mirror->entries_done;
    mirror->frame = update.frame;
    mirror->acts_done = update.acts_done;
    return true;
}

void tdi_mirror_free(tdi_mirror *mirror, const td_allocator *allocator) {
    tdi_smoothing_free(&mirror->smoothing, allocator);
    tdi_replica_free(&mirror->replica, allocator);
}
