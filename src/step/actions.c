#include "step/actions.h"

#include "schema/record.h"
#include "step/runtime.h"

#include <tandem/player.h>

static bool is_action(const td_field *field) {
    td_kind kind = field->type->kind;
    return field->arity == TD_ARITY_ONE &&
           (kind == TD_KIND_BOOL || kind == TD_KIND_INT || kind == TD_KIND_UINT || kind == TD_KIND_F32 ||
            kind == TD_KIND_F64 || kind == TD_KIND_ENUM);
}

static bool is_named(const char *name, const td_trait *input, const td_field *field) {
    const char *title = tdi_title(input);
    size_t length = strlen(title);
    bool is_qualified = strncmp(name, title, length) == 0 && name[length] == '.';
    return strcmp(is_qualified ? name + length + 1 : name, field->name) == 0;
}

typedef struct place {
    uint32_t trait, field;
} place;

// `at` starts zeroed.
static bool next_action(const td_game *game, place *at, tdi_action *action) {
    for (; at->trait < game->schema.traits.count; *at = (place){at->trait + 1, 0}) {
        const td_trait *input = game->schema.traits.items[at->trait].declared;
        while ((input->flags & TD_TRAIT_INPUT) && at->field < input->field_count) {
            *action = (tdi_action){input, at->field++};
            if (is_action(&input->fields[action->field])) {
                return true;
            }
        }
    }
    return false;
}

void tdi_offer_actions(const td_game *game, tdi_suggestion *suggestion) {
    tdi_action action;
    for (place at = {0}; next_action(game, &at, &action);) {
        tdi_suggestion_offer(suggestion, action.input->fields[action.field].name);
    }
}

bool tdi_find_action(const td_game *game, const char *name, tdi_action *action, td_error *error) {
    tdi_action other;
    *action = (tdi_action){0};
    for (place at = {0}; next_action(game, &at, &other);) {
        if (!is_named(name, other.input, &other.input->fields[other.field])) {
            continue;
        }
        if (action->input) {
            return td_fail(error, TD_BAD_CALL, "two inputs have the action '%s'; name it '%s.%s' or '%s.%s'",
                           name, tdi_title(action->input), name, tdi_title(other.input), name);
        }
        *action = other;
    }
    if (action->input) {
        return true;
    }
    tdi_suggestion suggestion = {.typed = name};
    tdi_offer_actions(game, &suggestion);
    td_fail(error, TD_BAD_CALL,
            "there is no action '%.64s' among the fields of the game's TD_PLAYER_INPUT traits", name);
    return tdi_error_suggest(error, &suggestion);
}

td_props tdi_action_props(tdi_action action, double value, void *record, td_field_set *passed) {
    const td_field *field = &action.input->fields[action.field];
    memcpy(record, action.input->defaults, action.input->record_size);
    tdi_store_number(field->type, (char *)record + field->offset,
                     field->type->kind == TD_KIND_BOOL ? value > 0 : value);
    *passed = (td_field_set){0};
    tdi_add_to_set(passed, action.field);
    return (td_props){.trait = action.input, .record = record, .passed = passed};
}

double td_action_of(td_world *world, td_entity entity, const char *action) {
    tdi_action found;
    td_error error;
    if (!tdi_find_action(tdi_runtime_of(world)->game, action, &found, &error) || !found.input) {
        return tdi_world_keep(world, &error);
    }
    TDI_RECORD(record, found.input);
    if (!td_get(world, TD_GET(world, entity, td_control).seat, found.input, record)) {
        return 0;
    }
    const td_field *field = &found.input->fields[found.field];
    return tdi_load_number(field->type, record + field->offset);
}
