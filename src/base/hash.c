#include "base/hash.h"

#include <string.h>
#include <xxhash.h>

uint64_t tdi_hash(const void *data, size_t size, uint64_t seed) {
    return XXH3_64bits_withSeed(data, size, seed);
}

uint64_t tdi_hash_text(const char *text, uint64_t seed) {
    return tdi_hash(text, strlen(text), seed);
}

uint64_t tdi_hash_u64(uint64_t value, uint64_t seed) {
    // Both go in as data: XXH3 only XORs a seed into a short input, so pairs could cancel out.
    uint64_t pair[2] = {value, seed};
    return XXH3_64bits(pair, sizeof pair);
}
