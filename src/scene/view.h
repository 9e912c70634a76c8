// The inside of the stage: running views, and who has read what.
#pragma once

#include "scene/declaration.h"
#include "scene/stage.h"

// Numbers that can be given back and out again.
typedef struct tdi_id_pool {
    uint32_t next;
    TDI_ARRAY(uint32_t) free; // It has room for every id that is out, so giving one back cannot fail.
} tdi_id_pool;

// TDI_ABSENT when memory runs out.
uint32_t tdi_take_id(const td_allocator *allocator, tdi_id_pool *pool);
void tdi_return_id(tdi_id_pool *pool, uint32_t id);

// What is drawn for one entity.
typedef struct tdi_figure {
    td_entity entity;
    uint32_t anchor;
    tdi_declaration *declaration; // Keeps `node` alive.
    const tdi_node *node;
    TDI_ARRAY(td_view *) views;
    bool is_queued;
} tdi_figure;

// One view of one entity.
struct td_view {
    tdi_stage *stage;
    tdi_figure *figure;
    td_view_fn *run;
    bool is_fallback, is_stale, is_wanted;
    bool is_solid; // Its last run drew a shape or a model.
    bool is_muted; // Its entity is hidden, or it is a fallback that has nothing to do.
    TDI_ARRAY(struct tdi_shown) shown;
    uint32_t drawn;             // How many of `shown` the current run has declared.
    TDI_ARRAY(uint64_t) played; // Hashes of what the last run gave TD_PLAY, then of what the current one has.
    uint32_t played_before;     // How many of those are the last run's.
    bool has_run;               // Unmuted, the last time.
    TDI_ARRAY(uint32_t) reads;  // Into the stage's `reads`.
};

// A view's interest in one trait of one entity. Those in one index and trait form a list.
typedef struct tdi_read {
    td_view *view;
    td_entity entity;
    uint32_t trait_id;
    bool is_of_values; // If not, only of whether the entity has the trait.
    uint32_t previous, next;
} tdi_read;

typedef struct tdi_anchor {
    td_transform before, now;
    bool is_moving;
} tdi_anchor;

struct tdi_stage {
    td_world *world;
    td_reader *reader;
    tdi_declaration *declaration; // The scene as of the last update.
    bool has_started;
    int64_t step; // The world's number at the last update.

    TDI_ARRAY(tdi_figure *) figures; // By anchor. NULL where it is unused.
    tdi_map anchor_of;               // By entity handle.
    tdi_id_pool anchor_ids;
    TDI_ARRAY(uint32_t) queue;    // Anchors with a stale view.
    TDI_ARRAY(td_entity) to_cast; // Entities that may need other views than they have.

    TDI_ARRAY(tdi_read) reads;
    tdi_map first_read; // By trait and index.
    tdi_id_pool read_ids, drawing_ids;

    TDI_ARRAY(tdi_anchor) anchors;
    TDI_ARRAY(uint32_t) moving;
    TDI_ARRAY(float) poses;
    TDI_ARRAY(td_entity) carried; // Children that follow an entity with a td_pose_offset.
    bool are_carried_stale;

    tdi_renderer renderer;
    tdi_writer changes, drawing;
    bool are_changes_taken;
    tdi_arena texts;
};

// A stale view on the figure, or NULL when memory runs out. The caller adds it to the figure's.
td_view *tdi_view_create(tdi_stage *stage, tdi_figure *figure, td_view_fn *run, bool is_fallback);

// Erases what it drew.
void tdi_view_destroy(td_view *view);

// Runs it unless it is muted, and reports what differs from its last run.
void tdi_view_run(td_view *view);

// Queues it to run.
void tdi_view_outdate(td_view *view);

// Queues the views that read this trait of this entity. With `is_of_values`, only its values changed.
void tdi_outdate_readers(tdi_stage *stage, td_entity entity, uint32_t trait_id, bool is_of_values);

// Keeps the changes in the stage, for tdi_stage_take_changes.
tdi_renderer tdi_json_renderer(tdi_stage *stage);

// Fills `drawing`, which is valid until the next call, or returns false with an error kept.
bool tdi_describe_drawing(tdi_stage *stage, td_props props, tdi_drawing *drawing);

// After a view's run: what it gave TD_PLAY is what its next run is compared with.
void tdi_remember_played(td_view *view);

// The view that draws what the figure's node declared with TD_DRAW.
void tdi_draw_node(td_view *view);
