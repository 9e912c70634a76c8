#include "fuzz/dice.h"

#include "base/hash.h"
#include "fuzz/fairground.h"

#include <float.h>
#include <math.h>

static uint64_t dice;
static TDI_ARRAY(const cJSON *) members;
static TDI_ARRAY(cJSON *) documents;

void seed_dice(uint64_t seed) {
    dice = seed;
}

uint32_t below(size_t bound) {
    dice = tdi_hash_u64(dice, 1);
    return (uint32_t)(dice % bound);
}

uint64_t edgy_integer(void) {
    static const int bits[] = {0, 1, 2, 4, 6, 7, 8, 15, 16, 20, 24, 30, 31, 32, 52, 53, 62, 63};
    uint64_t value = ((uint64_t)1 << ANY_OF(bits)) - below(3);
    return one_in(5) ? 0 - value : value;
}

double edgy_real(void) {
    static const double edges[] = {0,     FLT_TRUE_MIN, 1e-30,   1e-20,    1e-9, 0.001, 0.5,  1,
                                   400,   1e4,          1e5,     2e6,      1e9,  1e13,  1e19, 1e30,
                                   1e300, FLT_MAX,      FLT_MAX, INFINITY, NAN,  NAN};
    double value = one_in(4) ? (double)edgy_integer() : ANY_OF(edges);
    return one_in(3) ? -value : value;
}

td_entity roll_entity(void) {
    if (one_in(16)) {
        return (td_entity){(uint32_t)edgy_integer(), one_in(2) ? 1 : (uint32_t)edgy_integer()};
    }
    return (td_entity){below(one_in(3) ? 48 : 12), one_in(16) ? below(4) : 1};
}

const tdi_trait *roll_trait(uint32_t flags) {
    const tdi_schema *schema = &fairground_game()->schema;
    for (;;) {
        const tdi_trait *trait = &schema->traits.items[below(schema->traits.count)];
        if (!flags || trait->flags & flags) {
            return trait;
        }
    }
}

// ---- Words

static void learn_members(const cJSON *container) {
    for (const cJSON *child = container->child; child; child = child->next) {
        require_that(!child->string || TDI_PUSH(&tdi_heap, &members, child), "out of memory");
        learn_members(child);
    }
}

void learn_from(cJSON *document) {
    require_that(TDI_PUSH(&tdi_heap, &documents, document), "out of memory");
    learn_members(document);
}

const cJSON *known_value(const char *key) {
    for (uint32_t i = 0, start = below(members.count); i < members.count; i++) {
        const cJSON *member = members.items[(start + (size_t)i * 7919) % members.count];
        if (!key || (*member->string == *key && strcmp(member->string, key) == 0)) {
            return member;
        }
    }
    return NULL;
}

static const char *long_word(void) {
    static const size_t lengths[] = {63, 64, 127, 128, 255, 256, 600, 5000};
    static char word[5001];
    return (const char *)memset(word, 'w', sizeof word - 1) + sizeof word - 1 - ANY_OF(lengths);
}

const char *roll_word(const char *key) {
    static const char *const odd[] = {"",   " ",    ".", "..", "a/b", "a//b",   "a/",  "#1",
                                      "%s", "\xff", "é", "\n", "0",   "market", "fair"};
    const cJSON *known = known_value(one_in(4) ? NULL : key);
    known = cJSON_IsArray(known) ? known->child : known;
    if (cJSON_IsString(known) && !one_in(8)) {
        return known->valuestring;
    }
    const tdi_trait *trait = roll_trait(0);
    uint32_t fields = trait->declared->field_count;
    switch (below(8)) {
    case 0:
        return long_word();
    case 1:
    case 2:
        return tdi_stored_name(trait);
    case 3:
        return fields ? trait->declared->fields[below(fields)].name : "";
    case 4:
        return "";
    default:
        return ANY_OF(odd);
    }
}

// ---- Records

static double roll_number(const td_field *field, bool is_wild) {
    double value = one_in(2) ? edgy_real() : (double)below(9) / (one_in(2) ? 1 : 16) - one_in(4);
    if (is_wild) {
        return value;
    }
    double least = field->range.is_set ? field->range.minimum : -FLT_MAX;
    return fmin(fmax(value, least), field->range.is_set ? field->range.maximum : FLT_MAX);
}

static void roll_item(const td_field *field, unsigned char *item, bool is_wild) {
    const td_type *type = field->type;
    for (uint32_t i = 0; i < tdi_float_count(type); i++) {
        if (type->kind == TD_KIND_F32 || one_in(2)) {
            memcpy(item + i * sizeof(float), &(float){(float)roll_number(field, is_wild)}, sizeof(float));
        }
    }
    if (type->kind == TD_KIND_RECORD) {
        roll_fields(type->record, item, is_wild);
    } else if (type->kind == TD_KIND_STRING) {
        const char *word = roll_word(field->name);
        memcpy(item, (const void *)&word, sizeof word);
    } else if (type->kind == TD_KIND_ENTITY) {
        td_entity entity = roll_entity();
        memcpy(item, &entity, sizeof entity);
    } else if (type->kind == TD_KIND_ENUM) {
        tdi_store_integer(type, item, is_wild && one_in(3) ? edgy_integer() : below(type->choice_count));
    } else if (type->kind == TD_KIND_BOOL || type->kind == TD_KIND_COLOR) {
        tdi_store_integer(type, item, below(type->kind == TD_KIND_BOOL ? 2 : 1 << 24));
    } else if (!tdi_float_count(type)) {
        tdi_store_number(type, item, roll_number(field, is_wild));
    }
}

td_field_set roll_fields(const td_trait *trait, void *record, bool is_wild) {
    td_field_set rolled = {0};
    for (uint32_t f = 0; f < trait->field_count; f++) {
        const td_field *field = &trait->fields[f];
        if (below(trait->field_count) > 1) {
            continue;
        }
        tdi_add_to_set(&rolled, f);
        if (field->arity == TD_ARITY_LIST) {
            tdi_set_item_count(field, record,
                               below(one_in(6) || field->capacity < 3 ? field->capacity + 1 : 4));
        }
        for (uint32_t i = 0; i < tdi_item_count(field, record); i++) {
            unsigned char *item = (unsigned char *)record + tdi_item_offset(field, i);
            if (field->type->record) {
                memcpy(item, field->type->record->defaults, field->type->size);
            }
            roll_item(field, item, is_wild);
        }
    }
    return rolled;
}
