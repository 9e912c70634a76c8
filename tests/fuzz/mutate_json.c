#include "fuzz/dice.h"
#include "fuzz/fairground.h"
#include "fuzz/mutate.h"
#include "schema/json.h"

#include <math.h>
#include <sodium.h>
#include <stdlib.h>
#include <zstd.h>

#define ZLIB_CONST
#include <zlib.h>

enum { MOST_PACKED = 4096 };

static size_t deflated(td_bytes cells, uint8_t *packed, int window_bits) {
    z_stream stream = {
        .next_in = cells.data, .avail_in = (uInt)cells.size, .next_out = packed, .avail_out = MOST_PACKED};
    deflateInit2(&stream, 1, Z_DEFLATED, window_bits, 1, Z_DEFAULT_STRATEGY);
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    return stream.total_out;
}

static void set_member(cJSON *object, const char *key, cJSON *value) {
    char *own = strdup(key); // The key may belong to the member that goes.
    cJSON_DeleteItemFromObjectCaseSensitive(object, own);
    cJSON_AddItemToObject(object, own, value);
    free(own);
}

void pack_layer(cJSON *layer, uint32_t n) {
    static const char *const compressions[] = {"", "zlib", "gzip", "zstd"};
    uint32_t numbers[MOST_PACKED / 8], count = 0;
    const cJSON *cell;
    cJSON_ArrayForEach(cell, cJSON_GetObjectItem(layer, "data")) {
        if (count < TDI_COUNT(numbers)) {
            numbers[count++] = (uint32_t)fmin(fabs(cell->valuedouble), UINT32_MAX);
        }
    }
    td_bytes cells = {(const uint8_t *)numbers, count * sizeof *numbers};
    uint8_t packed[MOST_PACKED];
    size_t size = n == 0   ? cells.size
                  : n == 3 ? ZSTD_compress(packed, sizeof packed, cells.data, cells.size, 1)
                           : deflated(cells, packed, n == 1 ? 9 : 16 + 9);
    char text[2 * MOST_PACKED];
    sodium_bin2base64(text, sizeof text, n ? packed : cells.data, size, sodium_base64_VARIANT_ORIGINAL);
    set_member(layer, "data", cJSON_CreateString(text));
    set_member(layer, "encoding", cJSON_CreateString("base64"));
    set_member(layer, "compression", cJSON_CreateString(compressions[n]));
}

typedef struct choice {
    cJSON *parent, *value;
    const char *key; // Of the value, or of the list that it is in.
    uint32_t seen;
} choice;

static void choose_within(cJSON *parent, const char *key, choice *chosen) {
    for (cJSON *child = parent->child; child; child = child->next) {
        const char *own = child->string ? child->string : key;
        if (one_in(++chosen->seen)) {
            *chosen = (choice){parent, child, own, chosen->seen};
        }
        choose_within(child, own, chosen);
    }
}

static void roll_into(cJSON *object, const td_trait *trait) {
    TDI_RECORD(record, trait);
    td_field_set rolled = roll_fields(trait, record, one_in(10));
    for (uint32_t f = 0; f < trait->field_count; f++) {
        if (tdi_in_set(rolled, f) && trait->fields[f].type->kind != TD_KIND_ENTITY) {
            tdi_writer json = {.allocator = &tdi_heap};
            tdi_json_field(&json, &trait->fields[f], record);
            set_member(object, trait->fields[f].name, cJSON_CreateRaw(tdi_written_text(&json)));
            tdi_writer_free(&json);
        }
    }
}

// Gives an object members that are known to belong in it.
static void extend(cJSON *object, const char *key) {
    const td_game *game = fairground_game();
    const tdi_trait *trait = tdi_schema_trait(&game->schema, key);
    const cJSON *like = known_value(key);
    like = cJSON_IsArray(like) ? cJSON_GetArrayItem(like, (int)below(cJSON_GetArraySize(like) + 1u)) : like;
    if (cJSON_IsArray(cJSON_GetObjectItem(object, "data")) && one_in(2)) {
        pack_layer(object, below(4));
    } else if (trait) {
        roll_into(object, trait->declared);
    } else if (strcmp(key, "behaviours") == 0) {
        const td_behaviour_def *behaviour = &game->behaviours.items[below(game->behaviours.count)].def;
        cJSON *props = cJSON_CreateObject();
        roll_into(props, behaviour->trait);
        set_member(object, behaviour->name, props);
    } else {
        const cJSON *member = cJSON_IsObject(like) && like->child && !one_in(10)
                                  ? cJSON_GetArrayItem(like, (int)below(cJSON_GetArraySize(like)))
                                  : known_value(NULL);
        set_member(object, member->string, cJSON_Duplicate(member, true));
    }
}

static cJSON *other_text(const char *text, const char *key) {
    if (!one_in(4)) {
        return cJSON_CreateString(roll_word(key));
    }
    tdi_writer changed = {.allocator = &tdi_heap};
    tdi_print(&changed, "%s", text);
    mutate_bytes(&changed);
    cJSON *value = cJSON_CreateString(tdi_written_text(&changed));
    tdi_writer_free(&changed);
    return value;
}

static cJSON *other_value(const choice *chosen) {
    const cJSON *value = chosen->value;
    const cJSON *known = known_value(one_in(12) ? NULL : chosen->key);
    if (known && (one_in(6) || value->child)) {
        bool is_item = !value->string && known->child;
        return cJSON_Duplicate(
            is_item ? cJSON_GetArrayItem(known, (int)below(cJSON_GetArraySize(known))) : known, true);
    }
    if (cJSON_IsNumber(value)) {
        static const double factors[] = {0, -1, 0.5, 2, 10, 1000, 0.001};
        return cJSON_CreateNumber(one_in(3)   ? edgy_real()
                                  : one_in(2) ? value->valuedouble * ANY_OF(factors)
                                              : value->valuedouble + below(5) - 2);
    }
    return cJSON_IsString(value) ? other_text(value->valuestring, chosen->key)
                                 : cJSON_CreateBool(!cJSON_IsTrue(value));
}

static void change(const choice *chosen) {
    if (one_in(10)) {
        cJSON_Delete(cJSON_DetachItemViaPointer(chosen->parent, chosen->value));
    } else if (cJSON_IsObject(chosen->value) && !one_in(5)) {
        extend(chosen->value, chosen->key);
    } else if (cJSON_IsArray(chosen->value) && chosen->value->child && one_in(2)) {
        choice item = {chosen->value, chosen->value->child, chosen->key, 0};
        cJSON_AddItemToArray(item.parent, one_in(3) ? cJSON_Duplicate(item.value, true) : other_value(&item));
    } else if (chosen->value->string) {
        set_member(chosen->parent, chosen->key, other_value(chosen));
    } else {
        cJSON *next = other_value(chosen);
        cJSON_AddItemToArray(chosen->parent, next);
        cJSON_ReplaceItemViaPointer(chosen->parent, chosen->value,
                                    cJSON_DetachItemViaPointer(chosen->parent, next));
    }
}

bool mutate_json(tdi_writer *body) {
    cJSON *root = body->size && *body->data == '{' ? cJSON_Parse(tdi_written_text(body)) : NULL;
    if (!root) {
        return false;
    }
    choice chosen = {.seen = 1};
    choose_within(root, "", &chosen);
    if (chosen.value) {
        change(&chosen);
    } else {
        extend(root, "");
    }
    char *text = cJSON_PrintUnformatted(root);
    tdi_writer_clear(body);
    tdi_print(body, "%s", text);
    cJSON_free(text);
    cJSON_Delete(root);
    return true;
}
