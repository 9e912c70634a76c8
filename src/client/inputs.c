#include "client/state.h"
#include "schema/named.h"
#include "schema/record.h"
#include "step/actions.h"
#include "step/game.h"

bool tdi_inputs_init(tdi_inputs *inputs, const td_game *game, const td_allocator *allocator,
                     td_error *error) {
    tdi_writer empty = {.allocator = allocator};
    inputs->scratch = empty;
    for (uint32_t id = 0; id < game->schema.traits.count; id++) {
        const td_trait *trait = game->schema.traits.items[id].declared;
        if ((trait->flags & TD_TRAIT_INPUT) &&
            !TDI_PUSH(allocator, &inputs->list, (tdi_input){trait, {empty, empty}})) {
            return tdi_out_of_memory(error);
        }
    }
    return true;
}

void tdi_inputs_free(tdi_inputs *inputs) {
    for (uint32_t i = 0; i < inputs->list.count; i++) {
        tdi_writer_free(&inputs->list.items[i].fields[TDI_HELD]);
        tdi_writer_free(&inputs->list.items[i].fields[TDI_TAPPED]);
    }
    TDI_FREE_ARRAY(inputs->scratch.allocator, &inputs->list);
    tdi_writer_free(&inputs->scratch);
}

// Reads over `record`, and returns the fields that it wrote.
static td_field_set read_fields(const tdi_input *input, tdi_press press, void *record) {
    td_field_set fields = {0};
    tdi_cursor cursor = tdi_cursor_over(tdi_written(&input->fields[press]));
    if (cursor.left) {
        tdi_take_named(&cursor, input->trait, record, &fields);
    }
    return fields;
}

void tdi_inputs_give(tdi_inputs *inputs, tdi_client *client) {
    for (uint32_t i = 0; i < inputs->list.count; i++) {
        const tdi_input *input = &inputs->list.items[i];
        TDI_RECORD(record, input->trait);
        read_fields(input, TDI_HELD, record);
        read_fields(input, TDI_TAPPED, record);
        tdi_client_set_input(client, (td_props){.trait = input->trait, .record = record});
    }
    tdi_inputs_forget(inputs, TDI_TAPPED);
}

void tdi_inputs_forget(tdi_inputs *inputs, tdi_press press) {
    for (uint32_t i = 0; i < inputs->list.count; i++) {
        tdi_writer_clear(&inputs->list.items[i].fields[press]);
    }
}

// ---- Setting them

static tdi_input *find_input(td_client *client, const td_trait *trait, td_error *error) {
    const tdi_trait *listed = tdi_game_find_trait(client->game, trait, error);
    if (!listed) {
        return NULL;
    }
    for (uint32_t i = 0; i < client->inputs.list.count; i++) {
        if (client->inputs.list.items[i].trait == listed->declared) {
            return &client->inputs.list.items[i];
        }
    }
    td_fail(error, TD_BAD_CALL, "'%s' is no input; declare it with TD_PLAYER_INPUT", tdi_title(trait));
    return NULL;
}

static bool write_fields(tdi_inputs *inputs, tdi_input *input, tdi_press press, td_props props,
                         td_error *error) {
    td_field_set passed;
    if (!tdi_props_passed(props, &passed, error)) {
        return false;
    }
    TDI_RECORD(record, input->trait);
    td_field_set fields = tdi_set_union(read_fields(input, press, record), passed);
    tdi_copy_fields(input->trait, record, props.record, passed);
    tdi_writer_clear(&inputs->scratch);
    tdi_put_named(&inputs->scratch, input->trait, record, fields);
    if (inputs->scratch.failed) {
        return tdi_out_of_memory(error);
    }
    tdi_writer before = input->fields[press];
    input->fields[press] = inputs->scratch;
    inputs->scratch = before;
    return true;
}

static void set_input(td_client *client, td_props props, tdi_press press) {
    td_error error;
    tdi_input *input = find_input(client, props.trait, &error);
    bool is_too_early = press == TDI_TAPPED && client->status.state != TD_CLIENT_PLAYING;
    if (!input || (!is_too_early && !write_fields(&client->inputs, input, press, props, &error))) {
        tdi_keep_mistake(client, &error);
    }
}

static void set_action(td_client *client, const char *name, double value, tdi_press press) {
    tdi_action action;
    td_error error;
    if (!tdi_find_action(client->game, name ? name : "", &action, &error)) {
        tdi_keep_mistake(client, &error);
        return;
    }
    TDI_RECORD(record, action.input);
    set_input(client, tdi_action_props(action, value, record, &(td_field_set){0}), press);
}

void td_client_hold(td_client *client, td_props input) {
    set_input(client, input, TDI_HELD);
}

void td_client_tap(td_client *client, td_props input) {
    set_input(client, input, TDI_TAPPED);
}

void td_client_hold_action(td_client *client, const char *action, double value) {
    set_action(client, action, value, TDI_HELD);
}

void td_client_tap_action(td_client *client, const char *action, double value) {
    set_action(client, action, value, TDI_TAPPED);
}

void td_client_release(td_client *client) {
    tdi_inputs_forget(&client->inputs, TDI_HELD);
    tdi_inputs_forget(&client->inputs, TDI_TAPPED);
}
