// Traits with as many fields as fill one word of a field set, one more than that, and the most there can be.
#pragma once

#include <tandem/trait.h>

#define FOUR_FIELDS(p) TD_U16(p##0, 0), TD_U16(p##1, 1), TD_U16(p##2, 2), TD_U16(p##3, 3)
#define SIXTEEN_FIELDS(p) FOUR_FIELDS(p##0), FOUR_FIELDS(p##1), FOUR_FIELDS(p##2), FOUR_FIELDS(p##3)
#define SIXTY_FOUR_FIELDS SIXTEEN_FIELDS(a), SIXTEEN_FIELDS(b), SIXTEEN_FIELDS(c), SIXTEEN_FIELDS(d)

TD_TRAIT(Wide64, "wide64", SIXTY_FOUR_FIELDS);
TD_TRAIT(Wide65, "wide65", SIXTY_FOUR_FIELDS, TD_U16(last, 0));
TD_TRAIT(Wide100, "wide100", SIXTY_FOUR_FIELDS, SIXTEEN_FIELDS(e), SIXTEEN_FIELDS(f), FOUR_FIELDS(g));
