// SplitMix64: one word of state, so it costs snapshots and the hash next to nothing.
#include "step/runtime.h"

uint32_t td_random_bits(td_world *world) {
    tdi_runtime *runtime = tdi_runtime_of(world);
    bool is_client = world->scope == TDI_SCOPE_CLIENT || world->is_replica;
    uint64_t *state = is_client ? &runtime->client_random : &runtime->shared_random;
    uint64_t bits = *state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return (uint32_t)((bits ^ bits >> 31) >> 32);
}

uint32_t td_random_below(td_world *world, uint32_t bound) {
    // Draws from the last, incomplete run of `bound` values would favour the low ones.
    uint32_t unfair = bound ? (0 - bound) % bound : 0;
    uint32_t bits = td_random_bits(world);
    while (bits < unfair) {
        bits = td_random_bits(world);
    }
    return bound ? bits % bound : 0;
}

float td_random_between(td_world *world, float low, float high) {
    float share = (float)(td_random_bits(world) >> 8) / (1 << 24);
    return low + (high - low) * share;
}
