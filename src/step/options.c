#include "step/options.h"

#include "schema/named.h"
#include "schema/packed.h"
#include "schema/record.h"
#include "step/runtime.h"

// The attachment's state is the image's section, and is valid until the options are set.
static void forget(td_world *world, void *state) {
    (void)world;
    *(td_bytes *)state = (td_bytes){0};
}

static void write_image(td_world *world, void *state, tdi_writer *writer) {
    (void)state;
    const td_game *game = tdi_runtime_of(world)->game;
    for (uint32_t i = 0; i < game->plugins.count; i++) {
        if (game->plugins.items[i].options.size) {
            tdi_put_string(writer, game->plugins.items[i].plugin->name);
            tdi_put_bytes(writer, game->plugins.items[i].options);
        }
    }
}

static bool read_image(td_world *world, void *state, tdi_cursor *cursor) {
    (void)world;
    *(td_bytes *)state = (td_bytes){cursor->at, cursor->left};
    return true;
}

static const tdi_attachment_kind options_kind = {.name = "options",
                                                 .size = sizeof(td_bytes),
                                                 .destroy = forget,
                                                 .write_image = write_image,
                                                 .read_image = read_image};

void tdi_prepare_options(td_world *world, bool has_image) {
    const td_game *game = tdi_runtime_of(world)->game;
    bool is_needed = has_image;
    for (uint32_t i = 0; i < game->plugins.count; i++) {
        is_needed |= game->plugins.items[i].options.size > 0;
    }
    if (is_needed) {
        tdi_attach(world, &options_kind);
    }
}

static td_bytes earlier_options(td_bytes section, const char *plugin) {
    for (tdi_cursor cursor = tdi_cursor_over(section); cursor.left;) {
        const char *name = tdi_take_string(&cursor);
        td_bytes options = tdi_take_bytes(&cursor);
        if (strcmp(name, plugin) == 0) {
            return options;
        }
    }
    return (td_bytes){0};
}

static td_field_set read_options(td_bytes options, const td_trait *trait, void *record) {
    td_field_set passed = {0};
    tdi_cursor cursor = tdi_cursor_over(options);
    if (options.size) {
        tdi_take_named(&cursor, trait, record, &passed);
    }
    return passed;
}

static void set_options(td_world *world, const td_trait *trait, td_bytes now, td_bytes earlier) {
    TDI_RECORD(wanted, trait);
    TDI_RECORD(written, trait);
    td_field_set passed = read_options(now, trait, wanted);
    td_field_set known = read_options(earlier, trait, written);
    td_field_set changed = tdi_differing_fields(&world->scratch, trait, wanted, written);
    for (uint32_t f = 0; f < trait->field_count; f++) {
        if (tdi_in_set(passed, f) != tdi_in_set(known, f)) {
            tdi_add_to_set(&changed, f);
        }
    }
    const td_field_set *fields = td_has(world, TD_ROOT, trait) ? &changed : &passed;
    td_set(world, TD_ROOT, (td_props){.trait = trait, .record = wanted, .passed = fields});
}

// A plugin that was passed no options leaves no trait, so listing it does not change the hash.
void tdi_set_options(td_world *world) {
    const td_game *game = tdi_runtime_of(world)->game;
    td_bytes *section = tdi_attached(world, &options_kind);
    for (uint32_t i = 0; section && i < game->plugins.count; i++) {
        const tdi_listed_plugin *listed = &game->plugins.items[i];
        td_bytes earlier = earlier_options(*section, listed->plugin->name);
        if (listed->plugin->options && (listed->options.size || earlier.size)) {
            set_options(world, listed->plugin->options, listed->options, earlier);
        }
    }
    if (section) {
        forget(world, section);
    }
}
