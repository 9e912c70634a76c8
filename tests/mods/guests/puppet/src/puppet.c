// A mod that does what the trait `errand` on its mailbox says, and writes there how that went. A line is a
// verb in capitals and its arguments. Handles are kept in numbered registers.
#include <loans.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tandem/mod.h>

enum { MAILBOX = 0, JOINED_BODY = 7, TARGET = 8, OTHER = 9, REGISTERS };

static td_handle registers[REGISTERS];
static const char *complaint; // Of the running errand.
static bool is_loud, is_slow;
static wit_entity_borrow_player_t last_joined;
void *volatile hoard; // So that the compiler keeps what is put there.

void td_mod_on_refusal(const td_mod_refusal *refusal) {
    static const char *const codes[] = {"not-permitted", "unknown-name",      "gone",     "no-player",
                                        "missing-part",  "missing-component", "bad-value"};
    complaint = td_mod_format(
        "%s: %.200s", refusal->code == TD_MOD_NOT_HELD ? "not-held" : codes[refusal->code], refusal->message);
}

// ---- Arguments

static const char *word(void) {
    static char too_long[258];
    const char *next = strtok(NULL, " ");
    if (next && strncmp(next, "x*", 2) == 0) {
        memset(too_long, 0, sizeof too_long);
        return memset(too_long, 'x', strtoul(next + 2, NULL, 10));
    }
    return next ? next : "";
}

static uint32_t whole(void) {
    return (uint32_t)strtoul(word(), NULL, 0);
}

// In thousandths, so that the mod needs no strtod, which takes long to compile.
static double number(void) {
    const char *text = word();
    return text[0] == 'n' ? NAN : text[0] == 'i' ? INFINITY : (double)strtoll(text, NULL, 10) / 1000;
}

static td_handle *held(void) {
    return &registers[whole()];
}

static void keep(td_handle *place, td_handle handle) {
    td_mod_drop(*place);
    *place = td_mod_keep(handle);
}

static td_mod_value value(void) {
    static const char *const kinds[] = {"", "number", "boolean", "text", "vec3", "quat", "rgba"};
    const char *name = word();
    td_mod_value given = {TD_MOD_NUMBER, .number = 0};
    while (strcmp(kinds[given.kind], name) != 0) {
        given.kind++;
    }
    switch (given.kind) {
    case TD_MOD_NUMBER:
        return td_mod_number(number());
    case TD_MOD_BOOLEAN:
        return td_mod_boolean(whole());
    case TD_MOD_TEXT:
        return td_mod_text(word());
    default:
        for (int i = 0; i < (given.kind == TD_MOD_VEC3 ? 3 : 4); i++) {
            given.rgba[i] = (float)number();
        }
        return given;
    }
}

static const char *describe(td_mod_value v) {
    switch (v.kind) {
    case TD_MOD_NUMBER:
        return td_mod_format("%g", v.number);
    case TD_MOD_BOOLEAN:
        return v.boolean ? "true" : "false";
    case TD_MOD_TEXT:
        return v.text;
    default:
        return td_mod_format("%g %g %g %g", v.rgba[0], v.rgba[1], v.rgba[2],
                             v.kind == TD_MOD_VEC3 ? 0 : v.rgba[3]);
    }
}

// ---- The verbs. Each returns what it learned, or NULL if the line is for another.

static bool is(const char *verb, const char *wanted) {
    return strcmp(verb, wanted) == 0;
}

static const char *set(void) {
    td_handle entity = *held();
    const char *component = word();
    td_mod_field fields[4] = {0};
    size_t count = 0;
    for (const char *name; *(name = word()); count++) {
        fields[count].name = name;
        fields[count].value = value();
    }
    td_mod_set(entity, component, fields);
    return "";
}

static const char *find(void) {
    td_handles found = td_mod_find(word());
    const char *places = "";
    for (size_t i = 0; i < found.count; i++) {
        places = td_mod_format("%s%s%g", places, i ? " " : "",
                               td_mod_get(found.items[i], "transform", "position").vec3.x);
    }
    return places;
}

static const char *use_verb(const char *verb) {
    if (is(verb, "SET") || is(verb, "FIND")) {
        return is(verb, "SET") ? set() : find();
    }
    td_handle *first = held();
    if (is(verb, "SPAWN")) {
        const char *archetype = word();
        float x = (float)number();
        keep(first, td_mod_spawn(archetype, (td_spawn_point){{x, 0, -10}, (float)number()}));
    } else if (is(verb, "GET")) {
        const char *component = word();
        return describe(td_mod_get(*first, component, word()));
    } else if (is(verb, "PART")) {
        td_handle of = *held();
        keep(first, td_mod_part(of, word()));
    } else if (is(verb, "MOVE-PART")) {
        td_handle part = td_mod_part(*first, word());
        TD_MOD_SET(part, "transform", {"position", value()});
    } else if (is(verb, "BY-ID")) {
        keep(first, td_mod_by_id(word()));
        return td_mod_holds(*first) ? "one" : "none";
    } else if (is(verb, "BODY-OF")) {
        keep(first, td_mod_body_of(whole()));
    } else if (is(verb, "SET-ID")) {
        td_mod_set_id(*first, word());
    } else if (is(verb, "CONTROL")) {
        td_mod_control(whole(), *first);
    } else if (is(verb, "RELEASE")) {
        td_mod_release(*first);
    } else if (is(verb, "DESPAWN")) {
        td_mod_despawn(*first);
    } else {
        return NULL;
    }
    return "";
}

static const char *ask_room(const char *verb) {
    if (is(verb, "POINTS")) {
        td_spawn_points points = td_mod_spawn_points();
        const td_spawn_point *last = &points.items[points.count - 1];
        return td_mod_format("%zu, the last at %g facing %.2f", points.count, last->position.x, last->yaw);
    }
    if (is(verb, "STEP") || is(verb, "RANDOM")) {
        return td_mod_format("%u",
                             is(verb, "STEP") ? (uint32_t)td_mod_step() : td_mod_random_below(UINT32_MAX));
    }
    if (is(verb, "SAY")) {
        td_mod_log("%s", word());
        return "";
    }
    is_loud |= is(verb, "CHATTER");
    is_slow |= is(verb, "DAWDLE");
    return is(verb, "CHATTER") || is(verb, "DAWDLE") ? "" : NULL;
}

// ---- What the SDK would not let a mod do

static const char *go_raw(const char *verb) {
    wit_error_t error;
    wit_entity_borrow_handle_t mailbox = {(int32_t)registers[MAILBOX].index_};
    if (is(verb, "RAW-SET")) {
        static wit_field_value_t fields[8000];
        uint32_t component = whole(), field = whole(), count = whole();
        for (uint32_t i = 0; i < count; i++) {
            fields[i] = (wit_field_value_t){field, {WIT_VALUE_TEXT, .val.text = {(uint8_t *)"a\0b", 3}}};
        }
        bool is_set = wit_entity_set_component(mailbox, component,
                                               &(wit_entity_list_field_value_t){fields, count}, &error);
        return is_set ? "" : td_mod_format("%d %.*s", error.code, (int)error.message.len, error.message.ptr);
    }
    if (is(verb, "RAW-BODY")) {
        bool is_given = wit_entity_method_player_body(last_joined, &(wit_entity_own_handle_t){0}, &error);
        return is_given ? "" : td_mod_format("refused with %d", error.code);
    }
    if (is(verb, "RAW-USE")) {
        wit_entity_release((wit_entity_borrow_handle_t){(int32_t)held()->index_}, &error);
        return "";
    }
    return NULL;
}

static uint32_t recurse(uint32_t depth) {
    static uint32_t (*volatile again)(uint32_t) = recurse;
    return again(depth + 1) ^ depth;
}

static void misbehave_once(const char *verb, uint32_t turn) {
    static char bulk[1 << 20];
    if (is(verb, "GROW")) {
        hoard = malloc(1 << 20);
    } else if (is(verb, "FILL")) {
        hoard = memset(bulk, (int)turn, sizeof bulk);
    } else if (is(verb, "RECURSE")) {
        recurse(0);
    } else if (is(verb, "LEAK")) {
        td_mod_keep(td_mod_by_id("mailbox"));
    } else if (is(verb, "FLOOD")) {
        td_mod_drop(td_mod_spawn("thing", (td_spawn_point){0}));
    } else if (is(verb, "CHURN")) {
        td_mod_despawn(td_mod_spawn("thing", (td_spawn_point){0}));
    } else if (is(verb, "NAME-ALL")) {
        td_mod_set_id(td_mod_spawn("mailbox", (td_spawn_point){0}), "another");
    } else if (is(verb, "NAG")) {
        td_mod_step();
    } else if (is(verb, "TRAP")) {
        __builtin_trap();
    }
}

// ---- Errands

static void post(const char *field, const char *text) {
    TD_MOD_SET(registers[MAILBOX], "errand", {field, td_mod_text(text)});
}

static void run_errand(const char *field) {
    td_mod_value line = td_mod_get(registers[MAILBOX], "errand", field);
    if (line.kind != TD_MOD_TEXT || !*line.text) {
        return;
    }
    complaint = NULL;
    const char *verb = strtok((char *)line.text, " ");
    if (is(verb, "FOREVER")) {
        verb = word();
        for (volatile uint32_t turn = 0;; turn++) {
            misbehave_once(verb, turn);
        }
    }
    const char *learned = go_raw(verb);
    learned = learned ? learned : ask_room(verb);
    learned = learned ? learned : use_verb(verb);
    post("reply", complaint ? complaint : !learned ? "no such verb" : *learned ? learned : "ok");
    post(field, "");
}

static void hear(const char *news) {
    td_mod_value before = td_mod_get(registers[MAILBOX], "errand", "heard");
    post("heard", td_mod_format("%s%s; ", before.kind ? before.text : "", news));
}

void td_mod_init(void) {
    keep(&registers[MAILBOX], td_mod_spawn("mailbox", (td_spawn_point){{0, 0, 3}, 0}));
    td_mod_set_id(registers[MAILBOX], "mailbox");
    post("reply", "");
    if (td_mod_holds(td_mod_spawn("bomb", (td_spawn_point){0}))) {
        __builtin_trap();
    }
}

// The SDK has no use for the player resource's `body`, so this event is taken from the host directly.
void exports_wit_events_on_join(wit_entity_own_player_t player) {
    wit_entity_own_handle_t body;
    last_joined = wit_entity_borrow_player(player);
    if (wit_entity_method_player_body(last_joined, &body, &(wit_error_t){0})) {
        keep(&registers[JOINED_BODY], tdi_lend_handle(body));
    }
    hear(td_mod_format("join %u", wit_entity_method_player_id(last_joined)));
    tdi_end_loans();
}

void td_mod_on_leave(uint32_t player) {
    complaint = "";
    td_mod_body_of(player);
    hear(td_mod_format("leave %u %.9s", player, complaint));
}

void td_mod_on_tick(void) {
    run_errand("onTick");
    for (volatile int i = 0; is_slow && i < 20000000; i++) {
    }
    for (int i = 0; is_loud && i < 50; i++) {
        td_mod_log("chatter");
    }
}

void td_mod_on_interact(const td_mod_interaction *interaction) {
    keep(&registers[TARGET], interaction->target.entity);
    if (is(interaction->target.id, "mailbox")) {
        run_errand("onInteract");
    } else {
        hear(td_mod_format("interact %u '%s' at %g from %g", interaction->player, interaction->target.id,
                           interaction->point.x, interaction->distance));
    }
}

void td_mod_on_contact(const td_mod_contact *contact) {
    keep(&registers[OTHER], contact->other.entity);
    if (!is(contact->target.id, "mailbox")) {
        keep(&registers[TARGET], contact->target.entity);
        hear(td_mod_format("%s '%s' '%s'", contact->started ? "touch" : "part", contact->target.id,
                           contact->other.id));
    }
}
