#include "net/chart.h"

#include <math.h>
#include <string.h>

#define SMALLEST_CELL 16.0f // Metres. Each level's are four times the last's.
#define FURTHEST_CELL 1e6   // Positions beyond this many cells share the outermost ones.
#define LANES 4
#define FEW 16 // A level with no more landmarks is searched whole.

// The compiler gives these SSE2, NEON or SIMD128.
typedef float floats __attribute__((vector_size(LANES * sizeof(float)), aligned(sizeof(float))));
typedef int32_t masks __attribute__((vector_size(LANES * sizeof(int32_t))));

// A place that holds nothing has an `x` that is not a number.
typedef struct tdi_quartet {
    floats x, y, z, extent;
    uint32_t indices[LANES];
} quartet;

// ---- Filing

static float cell_size(uint32_t level) {
    return SMALLEST_CELL * (float)(1u << 2 * level);
}

static uint32_t level_of(float extent) {
    uint32_t level = 0;
    while (level < TDI_CHART_LEVELS - 1 && extent > cell_size(level) / 2) {
        level++;
    }
    return level;
}

// Never negative, so that converting it rounds down.
static uint32_t cell_along(float metres, uint32_t level) {
    double cells = metres / cell_size(level) + FURTHEST_CELL;
    return cells > 0 ? (uint32_t)(cells < 2 * FURTHEST_CELL ? cells : 2 * FURTHEST_CELL) : 0;
}

static uint32_t bucket_of(const tdi_chart *chart, const tdi_landmark *landmark) {
    uint32_t number = level_of(landmark->extent);
    const tdi_chart_level *level = &chart->levels[number];
    uint32_t wrap = level->side - 1;
    return level->first_bucket + (cell_along(landmark->position.z, number) & wrap) * level->side +
           (cell_along(landmark->position.x, number) & wrap);
}

// Returns how many buckets they have in all.
static uint32_t size_levels(tdi_chart *chart, const tdi_landmarks *landmarks) {
    memset(chart->levels, 0, sizeof chart->levels);
    for (uint32_t i = 0; i < landmarks->count; i++) {
        float extent = landmarks->items[i].extent;
        tdi_chart_level *level = &chart->levels[level_of(extent)];
        level->count++;
        level->extent = extent > level->extent ? extent : level->extent;
    }
    uint32_t buckets = chart->used_levels = 0;
    for (uint32_t number = 0; number < TDI_CHART_LEVELS; number++) {
        tdi_chart_level *level = &chart->levels[number];
        for (level->side = 1; level->side * level->side < level->count;) {
            level->side *= 2;
        }
        level->first_bucket = buckets;
        buckets += level->side * level->side;
        chart->used_levels |= (uint32_t)(level->count > 0) << number;
    }
    return buckets;
}

static void put_landmark(tdi_chart *chart, const tdi_landmark *landmark) {
    quartet *four = &chart->quartets.items[landmark->place / LANES];
    uint32_t lane = landmark->place % LANES;
    four->x[lane] = landmark->position.x;
    four->y[lane] = landmark->position.y;
    four->z[lane] = landmark->position.z;
    four->extent[lane] = landmark->extent;
    four->indices[lane] = landmark->index;
}

// A counting sort by bucket.
bool tdi_chart_file(tdi_chart *chart, const td_allocator *allocator, tdi_landmarks *landmarks) {
    uint32_t buckets = size_levels(chart, landmarks), count = landmarks->count;
    if (!TDI_RESERVE(allocator, &chart->starts, buckets + 1) ||
        !TDI_RESERVE(allocator, &chart->quartets, count / LANES + 1)) {
        return false;
    }
    uint32_t *starts = memset(chart->starts.items, 0, (buckets + 1) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) {
        landmarks->items[i].place = bucket_of(chart, &landmarks->items[i]);
        starts[landmarks->items[i].place]++;
    }
    for (uint32_t i = 0, sum = 0; i <= buckets; i++) {
        starts[i] = sum += starts[i];
    }
    chart->quartets.items[count / LANES] = (quartet){.x = {NAN, NAN, NAN, NAN}};
    for (uint32_t i = 0; i < count; i++) {
        landmarks->items[i].place = --starts[landmarks->items[i].place];
        put_landmark(chart, &landmarks->items[i]);
    }
    return true;
}

void tdi_chart_erase(tdi_chart *chart, uint32_t place) {
    chart->quartets.items[place / LANES].x[place % LANES] = NAN;
}

void tdi_chart_free(tdi_chart *chart, const td_allocator *allocator) {
    TDI_FREE_ARRAY(allocator, &chart->quartets);
    TDI_FREE_ARRAY(allocator, &chart->starts);
    *chart = (tdi_chart){0};
}

// ---- Searching

// Each number is in all lanes.
typedef struct search {
    floats x, y, z;
    floats inner_from_squared, inner_to, outer_from_squared, outer_to;
    bool is_ball; // Only `outer_to` counts.
} search;

static inline floats spread(float value) {
    return (floats){value, value, value, value};
}

TD_INLINE masks is_found(const search *s, floats squared, floats extent) {
    floats inner = s->inner_to + extent, outer = s->outer_to + extent;
    masks is_inside = squared <= outer * outer;
    return s->is_ball ? is_inside
                      : (is_inside & (squared >= s->outer_from_squared)) |
                            ((squared <= inner * inner) & (squared >= s->inner_from_squared));
}

static inline uint32_t bits_of(masks lanes) {
#ifdef __SSE2__
    return (uint32_t)__builtin_ia32_movmskps((floats)lanes);
#else
    lanes &= (masks){1, 2, 4, 8};
    return (uint32_t)(lanes[0] | lanes[1] | lanes[2] | lanes[3]);
#endif
}

// Tries the places from `first` up to `end`, and returns where the next find goes.
TD_INLINE tdi_find *try_places(const search *s, const quartet *quartets, uint32_t first, uint32_t end,
                               tdi_find *next) {
    // Sixteen quartets are measured before any find is taken, so that no branch waits on one.
    for (uint32_t base = first - first % LANES; first < end; base += 64, first = base) {
        uint32_t span = end - base < 64 ? end - base : 64;
        const quartet *some = quartets + base / LANES;
        float squares[64];
        uint64_t found = 0;
        const quartet *four = some;
        for (uint32_t i = 0; i < span; i += LANES, four++) {
            floats x = four->x - s->x, y = four->y - s->y, z = four->z - s->z,
                   squared = x * x + y * y + z * z;
            memcpy(&squares[i], &squared, sizeof squared);
            found |= (uint64_t)bits_of(is_found(s, squared, four->extent)) << i;
        }
        uint64_t in_span = span < 64 ? ((uint64_t)1 << span) - 1 : UINT64_MAX;
        TDI_EACH_BIT(bit, found & in_span & UINT64_MAX << (first - base)) {
            four = &some[bit / LANES];
            *next++ = (tdi_find){four->indices[bit % LANES], squares[bit], four->extent[bit % LANES]};
        }
    }
    return next;
}

static uint32_t at_most(uint32_t value, uint32_t most) {
    return value < most ? value : most;
}

TD_INLINE tdi_find *try_level(const search *s, const tdi_chart *chart, uint32_t number, tdi_find *next) {
    const tdi_chart_level *level = &chart->levels[number];
    const uint32_t *starts = chart->starts.items + level->first_bucket;
    const quartet *quartets = chart->quartets.items;
    if (level->count <= FEW) {
        return try_places(s, quartets, *starts, *starts + level->count, next);
    }
    float reach = s->outer_to[0] + level->extent;
    uint32_t side = level->side, wrap = side - 1;
    uint32_t x = cell_along(s->x[0] - reach, number), z = cell_along(s->z[0] - reach, number);
    uint32_t width = at_most(cell_along(s->x[0] + reach, number) - x + 1, side);
    uint32_t depth = at_most(cell_along(s->z[0] + reach, number) - z + 1, side);
    for (uint32_t column = x & wrap, count; width; width -= count, column = 0) {
        count = at_most(width, side - column);
        for (uint32_t i = 0; i < depth; i++) {
            uint32_t bucket = ((z + i) & wrap) * side + column;
            next = try_places(s, quartets, starts[bucket], starts[bucket + count], next);
        }
    }
    return next;
}

TD_INLINE uint32_t try_levels(const tdi_chart *chart, search s, tdi_find *finds) {
    tdi_find *next = finds;
    TDI_EACH_BIT(number, chart->used_levels) {
        next = try_level(&s, chart, (uint32_t)number, next);
    }
    return (uint32_t)(next - finds);
}

uint32_t tdi_chart_search(const tdi_chart *chart, td_vec3 centre, float radius, tdi_find *finds) {
    return try_levels(chart,
                      (search){spread(centre.x), spread(centre.y), spread(centre.z),
                               .outer_to = spread(radius), .is_ball = true},
                      finds);
}

uint32_t tdi_chart_search_shells(const tdi_chart *chart, td_vec3 centre, tdi_shell inner, tdi_shell outer,
                                 tdi_find *finds) {
    return try_levels(chart,
                      (search){spread(centre.x), spread(centre.y), spread(centre.z),
                               spread(inner.from * inner.from), spread(inner.to),
                               spread(outer.from * outer.from), spread(outer.to), false},
                      finds);
}
