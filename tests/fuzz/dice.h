// Random values for the mutators: plausible ones, the ends of ranges, and what no honest writer would give.
#pragma once

#include "schema/record.h"
#include "schema/schema.h"

#include <cjson/cJSON.h>

void seed_dice(uint64_t seed);
uint32_t below(size_t bound);

static inline bool one_in(uint32_t times) {
    return below(times) == 0;
}

#define ANY_OF(array) ((array)[below(sizeof(array) / sizeof *(array))])

// Each is near a limit of some type. The real may not be finite.
double edgy_real(void);
uint64_t edgy_integer(void);

// Usually one that the fairground has.
td_entity roll_entity(void);

// One of the fairground's traits or events that has any of these flags or, for 0, any at all.
const tdi_trait *roll_trait(uint32_t flags);

// Changes some fields, and returns which. Unless it `is_wild`, they stay within what their trait allows.
td_field_set roll_fields(const td_trait *trait, void *record, bool is_wild);

// ---- What the seeds hold

// Notes each value within a document, which it keeps.
void learn_from(cJSON *document);

// A value that was seen under this key, or NULL. With no key, any member.
const cJSON *known_value(const char *key);

// Usually text that was seen under this key, which may be NULL.
const char *roll_word(const char *key);
