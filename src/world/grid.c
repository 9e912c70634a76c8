#include "world/grid.h"

#include "world/attachment.h"

#include <math.h>
#include <tandem/transform.h>

#define CELL_METRES 8.0f
#define FURTHEST_CELL 1e6f // Positions beyond this many cells share the outermost ones.

// Below this many members, trying each is faster than keeping them filed.
enum { FEW = 16 };

typedef struct cell {
    int32_t x, z;
} cell;

// Members of a cell form a list through their slots. TDI_ABSENT ends it.
typedef struct member {
    cell at;
    uint32_t previous, next;
} member;

typedef struct grid {
    const tdi_store *also; // The trait that members must have, or NULL.
    tdi_map heads;         // From a cell to its first member.
    TDI_ARRAY(member) members;
    TDI_ARRAY(uint64_t) filed; // A mask for each block.
    uint32_t count;
    uint64_t seen_at;

    // Where `also`, or else the transform, is held, so that a search for a few among many skips the many.
    TDI_ARRAY(uint32_t) occupied; // The first slots of those blocks.
    uint32_t holders;
    uint64_t listed_at, listed_structure;
} grid;

typedef TDI_ARRAY(grid *) grid_list;

static void destroy_grids(td_world *world, void *state) {
    grid_list *grids = state;
    for (uint32_t i = 0; i < grids->count; i++) {
        tdi_map_free(&world->allocator, &grids->items[i]->heads);
        TDI_FREE_ARRAY(&world->allocator, &grids->items[i]->members);
        TDI_FREE_ARRAY(&world->allocator, &grids->items[i]->filed);
        TDI_FREE_ARRAY(&world->allocator, &grids->items[i]->occupied);
        tdi_free(&world->allocator, grids->items[i]);
    }
    TDI_FREE_ARRAY(&world->allocator, grids);
}

static const tdi_attachment_kind grids_kind = {
    .name = "grids", .size = sizeof(grid_list), .destroy = destroy_grids};

static grid *grid_for(td_world *world, const tdi_store *also) {
    grid_list *grids = tdi_attach(world, &grids_kind);
    for (uint32_t i = 0; grids && i < grids->count; i++) {
        if (grids->items[i]->also == also) {
            return grids->items[i];
        }
    }
    grid *made = grids ? tdi_alloc(&world->allocator, sizeof *made) : NULL;
    if (!made || !TDI_PUSH(&world->allocator, grids, made)) {
        tdi_free(&world->allocator, made);
        return NULL;
    }
    made->also = also;
    return made;
}

static int32_t cell_along(float metres) {
    return (int32_t)floorf(fminf(fmaxf(metres / CELL_METRES, -FURTHEST_CELL), FURTHEST_CELL));
}

static cell cell_of(td_vec3 position) {
    return (cell){cell_along(position.x), cell_along(position.z)};
}

static uint64_t key_of(cell at) {
    return (uint64_t)(uint32_t)at.x << 32 | (uint32_t)at.z;
}

static td_vec3 position_of(const tdi_store *transforms, uint32_t slot) {
    const void *position =
        tdi_cell(tdi_block_at(transforms, slot), slot, offsetof(td_transform, position), sizeof(td_vec3));
    return *(const td_vec3 *)position;
}

static uint64_t members_at(const tdi_store *transforms, const tdi_store *also, uint32_t slot) {
    return tdi_present_at(transforms, slot) & (also ? tdi_present_at(also, slot) : UINT64_MAX);
}

// ---- Keeping it current

static void unfile(td_world *world, grid *index, uint32_t slot) {
    member leaving = index->members.items[slot];
    if (leaving.next != TDI_ABSENT) {
        index->members.items[leaving.next].previous = leaving.previous;
    }
    if (leaving.previous != TDI_ABSENT) {
        index->members.items[leaving.previous].next = leaving.next;
    } else if (leaving.next != TDI_ABSENT) {
        tdi_map_put(&world->allocator, &index->heads, key_of(leaving.at), leaving.next);
    } else {
        tdi_map_remove(&index->heads, key_of(leaving.at));
    }
    index->filed.items[slot / TDI_BLOCK_SLOTS] &= ~tdi_bit_of(slot);
    index->count--;
}

static bool file(td_world *world, grid *index, uint32_t slot, cell at) {
    uint32_t head = tdi_map_get(&index->heads, key_of(at));
    if (!tdi_map_put(&world->allocator, &index->heads, key_of(at), slot)) {
        return false;
    }
    if (head != TDI_ABSENT) {
        index->members.items[head].previous = slot;
    }
    index->members.items[slot] = (member){at, TDI_ABSENT, head};
    index->filed.items[slot / TDI_BLOCK_SLOTS] |= tdi_bit_of(slot);
    index->count++;
    return true;
}

static bool refile_block(td_world *world, grid *index, const tdi_store *transforms, uint32_t first) {
    uint64_t members = members_at(transforms, index->also, first);
    uint64_t filed = index->filed.items[first / TDI_BLOCK_SLOTS];
    TDI_EACH_BIT(bit, members | filed) {
        uint32_t slot = first + (uint32_t)bit;
        bool belongs = members >> bit & 1;
        cell at = belongs ? cell_of(position_of(transforms, slot)) : (cell){0};
        if (filed >> bit & 1) {
            if (belongs && key_of(at) == key_of(index->members.items[slot].at)) {
                continue;
            }
            unfile(world, index, slot);
        }
        if (belongs && !file(world, index, slot, at)) {
            return false;
        }
    }
    return true;
}

static bool catch_up(td_world *world, grid *index, const tdi_store *transforms) {
    if (transforms->stamp <= index->seen_at && (!index->also || index->also->stamp <= index->seen_at)) {
        return true;
    }
    uint32_t blocks = transforms->zones[TDI_SHARED_ZONE].count;
    if (!TDI_RESERVE(&world->allocator, &index->members, (size_t)blocks * TDI_BLOCK_SLOTS) ||
        !TDI_RESERVE(&world->allocator, &index->filed, blocks)) {
        return false;
    }
    for (uint32_t first = 0; first < blocks * TDI_BLOCK_SLOTS; first += TDI_BLOCK_SLOTS) {
        const tdi_block *also = index->also ? tdi_block_at(index->also, first) : NULL;
        bool is_stale =
            tdi_block_at(transforms, first)->stamp > index->seen_at || (also && also->stamp > index->seen_at);
        if (is_stale && !refile_block(world, index, transforms, first)) {
            return false;
        }
    }
    index->seen_at = tdi_look(world);
    return true;
}

static bool list_occupied(td_world *world, grid *index, const tdi_store *store) {
    if (store->stamp <= index->listed_at || world->structure == index->listed_structure) {
        return true;
    }
    index->occupied.count = index->holders = 0;
    for (uint32_t b = 0; b < store->zones[TDI_SHARED_ZONE].count; b++) {
        uint64_t present = store->zones[TDI_SHARED_ZONE].items[b].present;
        if (present && !TDI_PUSH(&world->allocator, &index->occupied, b * TDI_BLOCK_SLOTS)) {
            return false;
        }
        index->holders += (uint32_t)__builtin_popcountll(present);
    }
    index->listed_at = tdi_look(world);
    index->listed_structure = world->structure;
    return true;
}

// ---- Searching

typedef struct hunt {
    td_world *world;
    const tdi_store *transforms, *also;
    td_vec3 point;
    float reach;
    td_search search;
    tdi_grid_visitor *visit;
    void *context;
} hunt;

static void try_slot(hunt *h, uint32_t slot) {
    td_vec3 offset = td_v3_sub(position_of(h->transforms, slot), h->point);
    offset.y = h->search.ignore_height ? 0 : offset.y;
    td_found found = {tdi_entity_at(h->world, slot), td_v3_length(offset)};
    if (found.distance <= h->reach &&
        (!h->search.having || td_has(h->world, found.entity, h->search.having)) &&
        (!h->search.filter || h->search.filter(h->world, found.entity, h->search.context))) {
        h->reach = h->visit(h->world, found, h->context);
    }
}

static int32_t ring_of(cell at, cell centre) {
    int32_t x = at.x > centre.x ? at.x - centre.x : centre.x - at.x;
    int32_t z = at.z > centre.z ? at.z - centre.z : centre.z - at.z;
    return x > z ? x : z;
}

// Tries each member that is at least `ring` cells from the point's.
static void try_all_from(hunt *h, const grid *index, int32_t ring) {
    cell centre = cell_of(h->point);
    for (uint32_t i = 0; i < index->occupied.count; i++) {
        uint32_t first = index->occupied.items[i];
        TDI_EACH_BIT(bit, members_at(h->transforms, h->also, first)) {
            uint32_t slot = first + (uint32_t)bit;
            if (ring == 0 || ring_of(cell_of(position_of(h->transforms, slot)), centre) >= ring) {
                try_slot(h, slot);
            }
        }
    }
}

static void try_ring(hunt *h, const grid *index, cell centre, int32_t ring) {
    for (int32_t z = -ring; z <= ring; z++) {
        int32_t stride = z == -ring || z == ring ? 1 : 2 * ring;
        for (int32_t x = -ring; x <= ring; x += stride) {
            uint32_t slot = tdi_map_get(&index->heads, key_of((cell){centre.x + x, centre.z + z}));
            for (; slot != TDI_ABSENT; slot = index->members.items[slot].next) {
                try_slot(h, slot);
            }
        }
    }
}

void tdi_grid_search(td_world *world, const td_trait *indexed, td_vec3 point, float reach,
                     const td_search *search, tdi_grid_visitor *visit, void *context) {
    hunt h = {.world = world, .point = point, .reach = reach, .visit = visit, .context = context};
    h.transforms = tdi_store_of(world, TD_TRAIT_OF(td_transform));
    h.also = indexed ? tdi_store_of(world, indexed) : NULL;
    if (!h.transforms || (indexed && !h.also)) {
        return;
    }
    if (search) {
        tdi_copy_def(&h.search, sizeof h.search, search);
    }
    grid *index = grid_for(world, h.also);
    if (!index || !list_occupied(world, index, h.also ? h.also : h.transforms)) {
        tdi_world_out_of_memory(world);
        return;
    }
    int32_t ring = 0;
    // Without memory for the cells, the answer is the same, only slower.
    if (index->holders > FEW && catch_up(world, index, h.transforms)) {
        // Rings go outward until nothing in the next can be in reach, or it is cheaper to try the rest.
        for (; (uint32_t)(4 * ring * ring) <= index->count; ring++) {
            if ((float)(ring - 1) * CELL_METRES > h.reach) {
                return;
            }
            try_ring(&h, index, cell_of(point), ring);
        }
    }
    try_all_from(&h, index, ring);
}
