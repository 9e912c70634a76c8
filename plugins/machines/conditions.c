// Conditions are read and evaluated in one pass. Every clause is evaluated, so a mistake never lies hidden.
#include <string.h>
#include <tandem/player.h>
#include <tandem/plugins/machines.h>

#define MAX_NAME 63

typedef struct reading {
    td_world *world;
    td_entity entity;
    const char *whole, *at;
    bool has_failed;
} reading;

typedef struct value {
    double number;
    bool is_narrow;   // An f32, which 0.1 should equal.
    const char *text; // NULL for a number.
    size_t length;
} value;

static value fail(reading *r, const char *problem, const char *name) {
    if (!r->has_failed) {
        td_world_fail(r->world, TD_BAD_SCENE, "the condition \"%.200s\" %s '%.64s'", r->whole, problem, name);
    }
    r->has_failed = true;
    return (value){0};
}

static bool take(reading *r, const char *token) {
    while (*r->at == ' ' || *r->at == '\t' || *r->at == '\r' || *r->at == '\n') {
        r->at++;
    }
    bool is_there = *r->at == *token && strncmp(r->at, token, strlen(token)) == 0;
    r->at += is_there ? strlen(token) : 0;
    return is_there;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_in_names(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_';
}

static void take_name(reading *r, char name[MAX_NAME + 1]) {
    size_t length = 0;
    while (length < MAX_NAME && is_in_names(r->at[length])) {
        length++;
    }
    memcpy(name, r->at, length);
    name[length] = 0;
    r->at += length;
}

// strtod would follow the locale.
static double take_number(reading *r) {
    double digits = 0, divisor = 1;
    for (bool is_fraction = false; is_digit(*r->at) || (*r->at == '.' && !is_fraction); r->at++) {
        if (*r->at == '.') {
            is_fraction = true;
        } else {
            digits = 10 * digits + (*r->at - '0');
            divisor *= is_fraction ? 10 : 1;
        }
    }
    return digits / divisor;
}

// ---- Traits

static td_entity holder_of(const reading *r, const td_trait *trait) {
    if (td_has(r->world, r->entity, trait)) {
        return r->entity;
    }
    td_entity seat = td_seat(r->world, td_owner(r->world, r->entity));
    return td_has(r->world, seat, trait) ? seat : TD_ROOT;
}

static value text_value(const char *text) {
    return (value){.text = text ? text : "", .length = text ? strlen(text) : 0};
}

static value field_value(reading *r, const td_field *field, const unsigned char *record) {
    const td_type *type = field->type;
    if (field->arity == TD_ARITY_ARRAY || (field->arity == TD_ARITY_ONE && type->kind > TD_KIND_STRING)) {
        return fail(r, "can compare only numbers, text and the length of a list, not", field->name);
    }
    union {
        uint64_t bits;
        float f32;
        double f64;
        const char *text;
    } item = {0};
    memcpy(&item, record + field->offset, field->arity == TD_ARITY_LIST ? sizeof(uint32_t) : type->size);
    switch (field->arity == TD_ARITY_LIST ? TD_KIND_UINT : type->kind) {
    case TD_KIND_F32:
        return (value){item.f32, .is_narrow = true};
    case TD_KIND_F64:
        return (value){.number = item.f64};
    case TD_KIND_STRING:
        return text_value(item.text);
    case TD_KIND_ENUM:
        return text_value(item.bits < type->choice_count ? type->choices[item.bits] : NULL);
    case TD_KIND_INT: {
        uint64_t sign = (uint64_t)1 << (8 * type->size - 1);
        return (value){.number = (double)(int64_t)((item.bits ^ sign) - sign)};
    }
    default:
        return (value){.number = (double)item.bits};
    }
}

static value take_field(reading *r, const td_trait *trait) {
    char name[MAX_NAME + 1];
    take_name(r, name);
    for (uint32_t i = 0; i < trait->field_count; i++) {
        if (strcmp(trait->fields[i].name, name) == 0) {
            _Alignas(8) unsigned char record[trait->record_size];
            td_get(r->world, holder_of(r, trait), trait, record);
            return field_value(r, &trait->fields[i], record);
        }
    }
    return fail(r, "names a field that its trait does not have,", name);
}

// ---- Clauses

static value take_operand(reading *r) {
    if (take(r, "'")) {
        value text = {.text = r->at, .length = strcspn(r->at, "'")};
        r->at += text.length;
        return take(r, "'") ? text : fail(r, "has no closing quote after", text.text);
    }
    bool is_negative = r->at[0] == '-' && is_digit(r->at[1]) && take(r, "-");
    if (is_digit(*r->at)) {
        return (value){.number = is_negative ? -take_number(r) : take_number(r)};
    }
    char name[MAX_NAME + 1];
    take_name(r, name);
    if (strcmp(name, "true") == 0 || strcmp(name, "false") == 0) {
        return (value){.number = *name == 't'};
    }
    const td_trait *trait = td_find_trait(r->world, name);
    if (!trait) {
        return *name ? fail(r, "names a trait that the game does not list,", name)
                     : fail(r, "needs a trait, a number or text in single quotes at", r->at);
    }
    return take(r, ".") ? take_field(r, trait)
                        : (value){.number = td_has(r->world, holder_of(r, trait), trait)};
}

enum { LESS = 1, EQUAL = 2, GREATER = 4 };

static int order_of(value a, value b) {
    if (a.text && b.text) {
        return a.length == b.length && memcmp(a.text, b.text, a.length) == 0 ? EQUAL : LESS;
    }
    bool is_narrow = a.is_narrow || b.is_narrow;
    double x = is_narrow ? (float)a.number : a.number, y = is_narrow ? (float)b.number : b.number;
    return (x < y ? LESS : 0) | (x == y ? EQUAL : 0) | (x > y ? GREATER : 0);
}

static bool take_clause(reading *r) {
    static const struct {
        const char *token;
        int orders;
    } comparisons[] = {{"==", EQUAL}, {"!=", LESS | GREATER}, {"<=", LESS | EQUAL}, {">=", GREATER | EQUAL},
                       {"<", LESS},   {">", GREATER}};
    bool is_negated = take(r, "!");
    value left = take_operand(r);
    for (size_t i = 0; !is_negated && i < sizeof comparisons / sizeof *comparisons; i++) {
        if (take(r, comparisons[i].token)) {
            value right = take_operand(r);
            if (!left.text != !right.text || (left.text && i >= 2)) {
                fail(r, "may compare text only with text, by == or !=, and has", comparisons[i].token);
            }
            return order_of(left, right) & comparisons[i].orders;
        }
    }
    return (left.text ? left.length > 0 : left.number != 0) != is_negated;
}

bool td_holds(td_world *world, td_entity entity, const char *condition) {
    if (!condition || !*condition) {
        return true;
    }
    reading r = {world, entity, condition, condition, false};
    bool any = false;
    do {
        bool all = true;
        do {
            all &= take_clause(&r);
        } while (!r.has_failed && take(&r, "&&"));
        any |= all;
    } while (!r.has_failed && take(&r, "||"));
    if (*r.at) {
        fail(&r, "needs &&, || or its end at", r.at);
    }
    return any && !r.has_failed;
}
