#include "cli/keys.h"

#include "base/error.h"
#include "files/disk.h"
#include "schema/record.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DIGITS = 12, LONGEST_KEY = 160 };

static const struct key {
    const char *name;
    td_input input;
} known_keys[] = {
    {"w", {.moveZ = -1}},      {"s", {.moveZ = 1}},       {"a", {.moveX = -1}},    {"d", {.moveX = 1}},
    {"space", {.jump = true}}, {"e", {.interact = true}}, {"f", {.action = true}}, {"none", {.moveX = 0}},
};

typedef struct parser {
    tdi_keys *keys;
    const td_game *game;
    tdi_span span;
    uint32_t pressed; // A bit for each of the known keys.
    td_error *error;
} parser;

static bool refuse_key(const parser *p, const char *name) {
    tdi_suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < TDI_COUNT(known_keys); i++) {
        // Any one letter is near every other, so a letter is offered only for itself in capitals.
        if (known_keys[i].name[1] || strcasecmp(known_keys[i].name, name) == 0) {
            tdi_suggestion_offer(&suggestion, known_keys[i].name);
        }
    }
    tdi_offer_actions(p->game, &suggestion);
    td_fail(p->error, TD_BAD_DATA, "there is no key '%s'", name);
    return suggestion.best ? tdi_error_suggest(p->error, &suggestion)
                           : tdi_error_append(p->error, "; the keys are w, a, s, d, space, e, f and none, "
                                                        "and the fields of the game's inputs");
}

// `number` is what follows the '=', or NULL.
static bool hold(parser *p, const char *name, const char *number) {
    char *end = NULL;
    tdi_held held = {.value = number ? strtod(number, &end) : 1};
    if (!tdi_find_action(p->game, name, &held.action, p->error)) {
        return held.action.input ? false : refuse_key(p, name);
    }
    if (number && (end == number || *end || !isfinite(held.value))) {
        return td_fail(p->error, TD_BAD_DATA, "'%s' is not a number", number);
    }
    const td_trait *input = held.action.input;
    TDI_RECORD(record, input);
    td_field_set passed;
    tdi_action_props(held.action, held.value, record, &passed);
    if (!tdi_check_fields(input, record, passed, p->error)) {
        return false;
    }
    if (strcmp(tdi_title(input), TD_TRAIT_OF(td_input)->name) == 0) {
        tdi_copy_fields(input, &p->span.input, record, passed);
        return true;
    }
    p->span.held_count++;
    return TDI_PUSH(&tdi_heap, &p->keys->held, held) || tdi_out_of_memory(p->error);
}

static bool press(parser *p, char *name) {
    for (size_t i = 0; i < TDI_COUNT(known_keys); i++) {
        if (strcmp(known_keys[i].name, name) == 0) {
            p->pressed |= 1u << i;
            return true;
        }
    }
    char *equals = strchr(name, '=');
    if (equals) {
        *equals = 0;
    }
    return hold(p, name, equals ? equals + 1 : NULL);
}

static bool take_keys(parser *p, const char **at) {
    for (bool has_more = true; has_more;) {
        char name[LONGEST_KEY];
        size_t length = strcspn(*at, "+:,");
        (void)snprintf(name, sizeof name, "%.*s", (int)length, *at);
        if (!press(p, name)) {
            return false;
        }
        has_more = (*at)[length] == '+';
        *at += length + has_more;
    }
    td_input *input = &p->span.input;
    TDI_EACH_BIT(bit, p->pressed) {
        const td_input *key = &known_keys[bit].input;
        input->moveX += key->moveX;
        input->moveZ += key->moveZ;
        input->jump |= key->jump;
        input->interact |= key->interact;
        input->action |= key->action;
    }
    return true;
}

static bool take_count(const char **at, int64_t *last_step, td_error *error) {
    if (**at != ':') {
        *last_step = INT64_MAX;
        return !**at ||
               td_fail(error, TD_BAD_DATA, "only the last span may go without a count, as in w:60,d");
    }
    const char *digits = *at + 1;
    size_t length = strcspn(digits, ",");
    if (length == 0 || length > MOST_DIGITS || strspn(digits, "0123456789") != length) {
        return td_fail(error, TD_BAD_DATA, "'%.*s' is not a count of steps", (int)length, digits);
    }
    *last_step += strtoll(digits, NULL, 10);
    *at = digits + length;
    return true;
}

bool tdi_keys_parse(tdi_keys *keys, const char *text, const td_game *game, td_error *error) {
    int64_t last_step = 0;
    for (const char *at = text;; at++) {
        parser p = {keys, game, {.input = TD_DEFAULTS(td_input), .first_held = keys->held.count}, 0, error};
        at += strspn(at, " ");
        if (!take_keys(&p, &at) || !take_count(&at, &last_step, error)) {
            return tdi_error_prefix(error, "--keys '%.100s', span %u: ", text, keys->spans.count + 1);
        }
        p.span.last_step = last_step;
        if (!TDI_PUSH(&tdi_heap, &keys->spans, p.span)) {
            return tdi_out_of_memory(error);
        }
        if (!*at) {
            return true;
        }
    }
}

tdi_span tdi_keys_at(tdi_keys *keys, int64_t step) {
    while (keys->current < keys->spans.count && keys->spans.items[keys->current].last_step < step) {
        keys->current++;
    }
    return keys->current < keys->spans.count
               ? keys->spans.items[keys->current]
               : (tdi_span){.input = TD_DEFAULTS(td_input), .last_step = INT64_MAX};
}

void tdi_keys_free(tdi_keys *keys) {
    TDI_FREE_ARRAY(&tdi_heap, &keys->spans);
    TDI_FREE_ARRAY(&tdi_heap, &keys->held);
}
