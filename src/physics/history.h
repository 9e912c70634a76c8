// Where a room's bodies have lately been, for the movement filter and lag compensation. Only a room keeps
// it, and snapshots copy it. A body at rest costs one record and no time.
#pragma once

#include "base/map.h"
#include "physics/rapier.h"

#include <tandem/transform.h>
#include <tandem/world.h>

enum {
    TDI_LONG_MEMORY = 300, // Steps for which it knows fixed and kinematic colliders,
    TDI_SHORT_MEMORY = 72, // and dynamic ones and walkers, which are many.
};

typedef struct tdi_stay {
    int64_t until; // The last step that ended with the body there.
    td_transform pose;
} tdi_stay;

// A body with one shape, role and layers. A change to any of those ends its record and begins another.
typedef struct tdi_record {
    uint64_t id;
    tdi_form form;
    uint32_t role;
    tdi_layers layers;
    td_vec3 middle; // A point well inside it, in its own frame.
    float reach;    // No part of it is further from its position.
    int64_t born, died, changed_at;
    td_transform pose;           // Since `changed_at`.
    TDI_ARRAY(tdi_stay) earlier; // Oldest first.
    tdi_bounds roamed;           // All its positions,
    float longest_stride; // and the furthest that a part of it has gone in a step. They outlast its memory.
    bool is_recent;
} tdi_record;

typedef struct tdi_history {
    TDI_ARRAY(tdi_record) live, gone;
    tdi_map by_id;              // Into `live`.
    TDI_ARRAY(uint64_t) recent; // Those of `live` that have changed within their memory.
    int64_t began;              // The step of its first record. Of the time before a reload it knows nothing.
} tdi_history;

// NULL unless the world is a room that has had a body.
const tdi_history *tdi_history_of(const td_world *world);

// Notes an edit that changed Rapier, or where Rapier moved a body. They keep an error if memory runs out.
void tdi_remember_edit(td_world *world, const tdi_body_edit *edit);
void tdi_remember_move(td_world *world, uint64_t id, const tdi_body_state *state);

// Once a step: forgets what is too old.
void tdi_age_history(td_world *world);

// NULL if there is no such body, or it is a walker that nothing needs a history of.
const tdi_record *tdi_record_of(const tdi_history *history, uint64_t id);

// The records that have changed or gone within their memory, numbered from 0. NULL after the last.
const tdi_record *tdi_changed_record(const tdi_history *history, uint32_t number);

int64_t tdi_memory_of(const tdi_record *record);

static inline bool tdi_existed(const tdi_record *record, int64_t step) {
    return record->born <= step && step < record->died;
}

// Where it was as a step ended. Before its memory, that is the oldest place known.
td_transform tdi_pose_at(const tdi_record *record, int64_t step);
