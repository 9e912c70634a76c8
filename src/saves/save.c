#include "saves/save.h"

#include "base/hash.h"
#include "schema/record.h"
#include "step/migrations.h"
#include "step/runtime.h"

#define CHECK_SIZE sizeof(uint64_t)

// A save's tree is a record whose fields are its traits.
static bool take_traits(tdi_grove *grove, td_bytes save, tdi_tree_node *traits, td_error *error) {
    *traits = (tdi_tree_node){.tag = TDI_TAG_RECORD};
    if (!save.size) {
        return true;
    }
    size_t size = save.size > CHECK_SIZE ? save.size - CHECK_SIZE : 0;
    tdi_cursor cursor = tdi_cursor_over((td_bytes){save.data, size});
    tdi_cursor end = tdi_cursor_over((td_bytes){save.data + size, save.size - size});
    uint32_t format = tdi_take_u32(&cursor);
    if (tdi_take_u64(&end) != tdi_hash(save.data, size, 0) || format == 0) {
        return td_fail(error, TD_BAD_DATA, "it is damaged");
    }
    if (format > TDI_SAVE_FORMAT) {
        return td_fail(error, TD_BAD_DATA, "a newer build wrote it in format %u, and this one reads up to %d",
                       format, TDI_SAVE_FORMAT);
    }
    while (cursor.left) {
        const char *name = tdi_take_string(&cursor);
        uint32_t version = (uint32_t)tdi_take_varint(&cursor);
        tdi_tree_node *trait = tdi_tree_take(grove, &cursor);
        if (grove->failed) {
            return tdi_out_of_memory(error);
        }
        trait->name = name;
        trait->version = version;
        tdi_tree_set(traits, trait);
    }
    return !cursor.failed || td_fail(error, TD_BAD_DATA, "it is damaged");
}

// Reading converts what it can, so the values are written back and compared with what was stored.
static bool read_whole(tdi_grove *grove, const tdi_tree_node *stored, const td_trait *trait, td_props *props,
                       td_error *error) {
    *props = tdi_tree_read(grove, stored, trait);
    const char *lost =
        props->record ? tdi_tree_first_loss(tdi_tree_of(grove, trait, props->record), stored) : NULL;
    if (grove->failed) {
        return tdi_out_of_memory(error);
    }
    return !lost || td_fail(error, TD_BAD_DATA,
                            "its %s.%s does not fit that field of %s; the game must declare a migration",
                            stored->name, lost, trait->type_name);
}

// ---- Migrating

static void rename_field(tdi_tree_node *record, const char *from, const char *to) {
    tdi_tree_node *field = tdi_tree_find(record, from);
    if (field && strcmp(from, to) != 0) {
        tdi_tree_remove(record, to);
        field->name = to;
    }
}

static void rename_path(tdi_tree_node *trait, const char *path, const char *to) {
    size_t length = strcspn(path, ".");
    if (!path[length]) {
        rename_field(trait, path, to);
        return;
    }
    for (const tdi_tree_node *field = trait->first; field; field = field->next) {
        if (field->tag != TDI_TAG_ITEMS || strncmp(field->name, path, length) != 0 || field->name[length]) {
            continue;
        }
        for (tdi_tree_node *item = field->first; item && item->tag == TDI_TAG_RECORD; item = item->next) {
            rename_field(item, path + length + 1, to);
        }
    }
}

static bool convert(tdi_grove *grove, tdi_tree_node *trait, const td_migration_def *migration,
                    td_error *error) {
    td_props before = {0};
    if (migration->convert && !read_whole(grove, trait, migration->before, &before, error)) {
        return false;
    }
    for (uint32_t f = 0; f < migration->before->field_count; f++) {
        tdi_tree_remove(trait, migration->before->fields[f].name);
    }
    if (migration->convert) {
        TDI_RECORD(after, migration->after);
        migration->convert(before.record, after);
        for (tdi_tree_node *field = tdi_tree_of(grove, migration->after, after)->first, *next; field;
             field = next) {
            next = field->next;
            tdi_tree_set(trait, field);
        }
    }
    return !grove->failed || tdi_out_of_memory(error);
}

// The latest name goes first, so that what an older build has since written under an earlier one stays
// unread.
static void rename_traits(const td_game *game, tdi_tree_node *traits) {
    for (uint32_t i = game->migrations.count; i-- > 0;) {
        const td_migration_def *migration = &game->migrations.items[i];
        tdi_tree_node *old = migration->was_named ? tdi_tree_find(traits, migration->was_named) : NULL;
        if (old && old->version < migration->version && !tdi_tree_find(traits, migration->trait->name)) {
            old->name = migration->trait->name;
        }
    }
}

static bool migrate(tdi_grove *grove, const td_game *game, tdi_tree_node *traits, td_error *error) {
    rename_traits(game, traits);
    for (uint32_t i = 0; i < game->migrations.count; i++) {
        const td_migration_def *migration = &game->migrations.items[i];
        tdi_tree_node *trait = tdi_tree_find(traits, migration->trait->name);
        if (!trait || trait->version >= migration->version) {
            continue;
        }
        if (migration->rename) {
            rename_path(trait, migration->rename, migration->to);
        } else if (migration->before && !convert(grove, trait, migration, error)) {
            return false;
        }
    }
    return true;
}

// ---- Reading and writing

bool tdi_save_read(tdi_grove *grove, const td_game *game, td_bytes save, tdi_props_list *traits,
                   td_error *error) {
    tdi_tree_node stored;
    if (!take_traits(grove, save, &stored, error) || !migrate(grove, game, &stored, error)) {
        return false;
    }
    for (const tdi_tree_node *node = stored.first; node; node = node->next) {
        const tdi_trait *trait = tdi_saved_trait(game, node->name);
        uint32_t version = tdi_saved_version(game, node->name);
        if (trait && node->version > version) {
            return td_fail(error, TD_BAD_DATA,
                           "a newer build wrote its '%s' at version %u, and this one has %u", node->name,
                           node->version, version);
        }
        td_props props;
        if (trait && !(read_whole(grove, node, trait->declared, &props, error) &&
                       (TDI_PUSH(grove->arena.allocator, traits, props) || tdi_out_of_memory(error)))) {
            return false;
        }
    }
    return true;
}

static void update_trait(tdi_grove *grove, td_world *world, td_entity entity, const tdi_trait *trait,
                         tdi_tree_node *traits) {
    TDI_RECORD(record, trait->declared);
    if (!td_get(world, entity, trait->declared, record)) {
        tdi_tree_remove(traits, trait->name);
        return;
    }
    tdi_tree_node *now = tdi_tree_of(grove, trait->declared, record),
                  *stored = tdi_tree_find(traits, trait->name);
    if (grove->failed) {
        return;
    }
    now->name = trait->name;
    now->version = tdi_saved_version(tdi_runtime_of(world)->game, trait->name);
    if (stored) {
        tdi_tree_keep_unknown(now, stored);
    }
    tdi_tree_set(traits, now);
}

bool tdi_save_write(tdi_grove *grove, td_world *world, td_entity entity, td_bytes earlier, tdi_writer *save,
                    td_error *error) {
    const td_game *game = tdi_runtime_of(world)->game;
    tdi_tree_node traits;
    if (!take_traits(grove, earlier, &traits, error) || !migrate(grove, game, &traits, error)) {
        return false;
    }
    for (uint32_t id = 0; id < game->schema.traits.count; id++) {
        if (game->schema.traits.items[id].flags & TD_TRAIT_SAVED) {
            update_trait(grove, world, entity, &game->schema.traits.items[id], &traits);
        }
    }
    tdi_writer_clear(save);
    if (traits.first) {
        tdi_put_u32(save, TDI_SAVE_FORMAT);
        for (const tdi_tree_node *trait = traits.first; trait; trait = trait->next) {
            tdi_put_string(save, trait->name);
            tdi_put_varint(save, trait->version);
            tdi_tree_put(save, trait);
        }
        tdi_put_u64(save, tdi_hash(save->data, save->size, 0));
    }
    return !(grove->failed || save->failed) || tdi_out_of_memory(error);
}
