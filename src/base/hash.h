// Hashes that are the same on every platform.
#pragma once

#include <tandem/base.h>

uint64_t tdi_hash(const void *data, size_t size, uint64_t seed);
uint64_t tdi_hash_text(const char *text, uint64_t seed);

// Folds a number into a hash.
uint64_t tdi_hash_u64(uint64_t value, uint64_t seed);
