#include "world/image.h"

#include "schema/named.h"
#include "schema/record.h"
#include "world/attachment.h"
#include "world/reader.h"

enum { IMAGE_VERSION = 1 };

// Stored in files: never renumber.
enum section { SECTION_ENTITIES = 1, SECTION_TRAIT, SECTION_WATCH, SECTION_ATTACHMENT };

static size_t begin_section(tdi_writer *writer, enum section kind, const char *name) {
    tdi_put_u8(writer, (uint8_t)kind);
    tdi_put_string(writer, name);
    return tdi_begin_section(writer);
}

static void write_entities(const td_world *world, tdi_writer *writer) {
    size_t section = begin_section(writer, SECTION_ENTITIES, "");
    for (uint32_t zone = 0; zone < TDI_ZONES; zone++) {
        const tdi_entities *entities = &world->entities[zone];
        tdi_put_varint(writer, entities->slot_count);
        for (uint32_t slot = 0; slot < entities->slot_count; slot++) {
            tdi_put_varint(writer, entities->generations[slot]);
        }
    }
    tdi_end_section(writer, section);
}

// Each present slot's entity and record. With a watch, the store is what that watch last saw.
static void write_rows(const td_world *world, tdi_writer *writer, const tdi_store *store,
                       const tdi_watch *watch) {
    const td_trait *trait = store->trait->declared;
    TDI_RECORD(record, trait);
    for (uint32_t zone = 0; zone < TDI_ZONES; zone++) {
        for (uint32_t b = 0; b < store->zones[zone].count; b++) {
            TDI_EACH_BIT(bit, store->zones[zone].items[b].present) {
                uint32_t index = tdi_first_index(zone, b) + (uint32_t)bit;
                tdi_put_entity(writer, watch ? (td_entity){index, *tdi_seen_generations(watch, index, false)}
                                             : tdi_entity_at(world, index));
                tdi_store_read(store, index, record);
                tdi_put_named(writer, trait, record, TDI_ALL_FIELDS);
            }
        }
    }
}

static void write_reader(const td_reader *reader, tdi_writer *writer) {
    for (uint32_t i = 0; reader->name && i < reader->watches.count; i++) {
        const tdi_watch *watch = reader->watches.items[i];
        size_t section = begin_section(writer, SECTION_WATCH, tdi_stored_name(watch->live->trait));
        tdi_put_string(writer, reader->name);
        write_rows(reader->world, writer, &watch->seen, watch);
        tdi_end_section(writer, section);
    }
}

void tdi_image_write(td_world *world, tdi_writer *writer) {
    tdi_put_u32(writer, IMAGE_VERSION);
    write_entities(world, writer);
    for (uint32_t id = 0; id < world->schema->traits.count; id++) {
        const tdi_store *store = world->stores[id];
        if (store) {
            size_t section = begin_section(writer, SECTION_TRAIT, tdi_stored_name(store->trait));
            write_rows(world, writer, store, NULL);
            tdi_end_section(writer, section);
        }
    }
    for (uint32_t i = 0; i < world->readers.count; i++) {
        write_reader(world->readers.items[i], writer);
    }
    for (uint32_t i = 0; i < world->attachments.count; i++) {
        tdi_attachment attachment = world->attachments.items[i];
        if (attachment.kind->write_image) {
            size_t section = begin_section(writer, SECTION_ATTACHMENT, attachment.kind->name);
            attachment.kind->write_image(world, attachment.state, writer);
            tdi_end_section(writer, section);
        }
    }
}

// ---- Reading. Each function returns false if the bytes are damaged, or with an error kept.

static bool read_zone(td_world *world, tdi_cursor *cursor, uint32_t zone) {
    tdi_entities *entities = &world->entities[zone];
    uint64_t count = tdi_take_varint(cursor);
    if (count > TD_MAX_ENTITIES || count > cursor->left) {
        return false;
    }
    if (count && !tdi_reach_slot(world, zone, (uint32_t)count - 1)) {
        return false;
    }
    for (uint32_t slot = 0; slot < count; slot++) {
        uint64_t generation = tdi_take_varint(cursor);
        if (generation >= UINT32_MAX) {
            return false;
        }
        entities->generations[slot] = (uint32_t)generation;
    }
    for (uint32_t b = 0; b < entities->slot_count / TDI_BLOCK_SLOTS; b++) {
        tdi_entities_recount(entities, b, world->clock);
    }
    return !cursor->failed;
}

static bool read_rows(td_world *world, tdi_cursor *cursor, tdi_store *store, tdi_watch *watch) {
    const td_trait *trait = store->trait->declared;
    while (cursor->left) {
        TDI_RECORD(record, trait);
        td_entity entity = tdi_take_entity(cursor);
        bool has_slot =
            watch ? tdi_slot_of(entity.index) < world->entities[tdi_zone_of(entity.index)].slot_count
                  : tdi_is_alive(world, entity);
        if (!has_slot || !tdi_take_named(cursor, trait, record, NULL) ||
            !tdi_store_write(world, store, entity.index, record, TDI_ALL_FIELDS)) {
            return false;
        }
        if (watch) {
            *tdi_seen_generations(watch, entity.index, false) = entity.generation;
        }
    }
    return true;
}

static bool read_trait(td_world *world, tdi_cursor *cursor, const char *name, bool is_watch) {
    const tdi_trait *trait = tdi_schema_stored(world->schema, name);
    tdi_store *store = trait ? tdi_store_by_id(world, trait->id) : NULL;
    if (!store || !is_watch) {
        return !trait || (store && read_rows(world, cursor, store, NULL));
    }
    td_reader *reader = tdi_named_reader(world, tdi_take_string(cursor));
    tdi_watch *watch = reader ? tdi_watch_of(reader, store) : NULL;
    return watch && read_rows(world, cursor, &watch->seen, watch);
}

static bool read_attachment(td_world *world, tdi_cursor *cursor, const char *name) {
    for (uint32_t i = 0; i < world->attachments.count; i++) {
        tdi_attachment attachment = world->attachments.items[i];
        if (attachment.kind->read_image && strcmp(attachment.kind->name, name) == 0) {
            return attachment.kind->read_image(world, attachment.state, cursor);
        }
    }
    return true;
}

static bool read_section(td_world *world, tdi_cursor *image, bool is_first) {
    uint8_t kind = tdi_take_u8(image);
    const char *name = tdi_take_string(image);
    tdi_cursor cursor = tdi_cursor_over(tdi_take_section(image));
    if (image->failed || is_first != (kind == SECTION_ENTITIES)) {
        return false;
    }
    if (kind == SECTION_ENTITIES) {
        return read_zone(world, &cursor, TDI_SHARED_ZONE) && read_zone(world, &cursor, TDI_LOCAL_ZONE) &&
               tdi_is_alive(world, TD_ROOT);
    }
    bool is_read = kind == SECTION_ATTACHMENT ? read_attachment(world, &cursor, name)
                   : kind == SECTION_TRAIT || kind == SECTION_WATCH
                       ? read_trait(world, &cursor, name, kind == SECTION_WATCH)
                       : false;
    return is_read && !cursor.failed;
}

bool tdi_image_read(td_world *world, td_bytes image, td_error *error) {
    tdi_cursor cursor = tdi_cursor_over(image);
    uint32_t version = tdi_take_u32(&cursor);
    if (version > IMAGE_VERSION) {
        return td_fail(error, TD_BAD_DATA, "the world was stored in format %u, by a newer Tandem", version);
    }
    bool is_read = read_section(world, &cursor, true);
    while (is_read && cursor.left) {
        is_read = read_section(world, &cursor, false);
    }
    world->structure++;
    return td_world_check(world, error) &&
           (is_read || td_fail(error, TD_BAD_DATA, "the stored world is damaged"));
}
