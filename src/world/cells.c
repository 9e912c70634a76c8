// A block's run of one column is a whole number of 64-byte stripes. Each instruction set has its own way to
// tell which bytes of a stripe differ, and the rest is shared.
#include "world/cells.h"

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

enum { STRIPE = 64 };

typedef uint64_t stripe_comparer(const unsigned char *a, const unsigned char *b);

// The cells that hold any of these bytes of the stripe at `at`.
static inline uint64_t cells_holding(uint64_t bytes, uint32_t at, uint32_t size) {
    uint64_t cells = 0;
    uint32_t cell = at / size;
    uint32_t span = (cell + 1) * size - at;
    for (; span < STRIPE && bytes; cell++, span = size) {
        cells |= (uint64_t)((bytes & (((uint64_t)1 << span) - 1)) != 0) << cell;
        bytes >>= span;
    }
    return bytes ? cells | (uint64_t)1 << cell : cells;
}

TD_INLINE uint64_t copy_stripes(unsigned char *to, const unsigned char *from, uint32_t size,
                                stripe_comparer *compare) {
    uint64_t cells = 0;
    for (uint32_t at = 0; at < size * 64; at += STRIPE) {
        uint64_t bytes = compare(to + at, from + at);
        if (bytes) {
            cells |= cells_holding(bytes, at, size);
            __builtin_memcpy(to + at, from + at, STRIPE);
        }
    }
    return cells;
}

// A known size turns the division and the shifts into constants.
TD_INLINE uint64_t copy_cells(void *to, const void *from, uint32_t size, stripe_comparer *compare) {
    return size == 4    ? copy_stripes(to, from, 4, compare)
           : size == 12 ? copy_stripes(to, from, 12, compare)
                        : copy_stripes(to, from, size, compare);
}

#if defined(__x86_64__)

#define AVX2 __attribute__((target("avx2")))

AVX2 static inline uint64_t compare_avx2(const unsigned char *a, const unsigned char *b) {
    uint64_t same = 0;
    for (int i = 0; i < STRIPE; i += 32) {
        __m256i equal = _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)(a + i)),
                                          _mm256_loadu_si256((const void *)(b + i)));
        same |= (uint64_t)(uint32_t)_mm256_movemask_epi8(equal) << i;
    }
    return ~same;
}

AVX2 static uint64_t copy_avx2(void *to, const void *from, uint32_t size) {
    return copy_cells(to, from, size, compare_avx2);
}

#endif

// SSE2, which every x86-64 has; SIMD128; or plain C.
static inline uint64_t compare_base(const unsigned char *a, const unsigned char *b) {
    uint64_t same = 0;
#pragma GCC unroll 4
    for (int i = 0; i < STRIPE; i += 16) {
#if defined(__x86_64__)
        __m128i equal =
            _mm_cmpeq_epi8(_mm_loadu_si128((const void *)(a + i)), _mm_loadu_si128((const void *)(b + i)));
        same |= (uint64_t)_mm_movemask_epi8(equal) << i;
#elif defined(__wasm_simd128__)
        same |= (uint64_t)wasm_i8x16_bitmask(wasm_i8x16_eq(wasm_v128_load(a + i), wasm_v128_load(b + i)))
                << i;
#else
        for (int j = i; j < i + 16; j++) {
            same |= (uint64_t)(a[j] == b[j]) << j;
        }
#endif
    }
    return ~same;
}

static uint64_t copy_base(void *to, const void *from, uint32_t size) {
    return copy_cells(to, from, size, compare_base);
}

tdi_cell_copier *const *tdi_cell_copiers(void) {
#if defined(__x86_64__)
    static tdi_cell_copier *const all[] = {copy_avx2, copy_base, NULL};
    return __builtin_cpu_supports("avx2") ? all : all + 1;
#else
    static tdi_cell_copier *const all[] = {copy_base, NULL};
    return all;
#endif
}

uint64_t tdi_copy_changed_cells(void *to, const void *from, uint32_t size) {
    return tdi_cell_copiers()[0](to, from, size);
}
