// The stage: runs a world's views, and turns what they declare into changes for a renderer.
//
// Each entity that has something drawn gets an anchor, a small number under which its pose is listed.
// Anchor 0 is the origin. A world has at most one stage, and a room has none.
#pragma once

#include "scene/drawing.h"

#include <tandem/transform.h>
#include <tandem/view.h>
#include <tandem/world.h>

typedef struct tdi_stage tdi_stage;

#define TDI_NO_ANCHOR UINT32_MAX

// Floats for each anchor: position x y z, rotation x y z w, and one unused.
#define TDI_POSE_FLOATS 8

// Destroy it before its world.
tdi_stage *tdi_stage_create(td_world *world, td_error *error);
void tdi_stage_destroy(tdi_stage *stage);

// Takes a stage's changes as they happen. They mean what those of tdi_stage_take_changes do. A drawing's
// bytes do not outlive the call, and false means that memory ran out.
typedef struct tdi_renderer {
    void *context;
    bool (*draw)(void *context, uint32_t id, uint32_t anchor, tdi_drawing drawing);
    void (*erase)(void *context, uint32_t id);
    bool (*play)(void *context, td_transform at, tdi_drawing effect);
    bool poses_all; // Every entity with a transform gets an anchor, drawn or not.
} tdi_renderer;

// Before its first update: sends the changes there, and lists none as JSON.
void tdi_stage_set_renderer(tdi_stage *stage, tdi_renderer renderer);

// Call it after each step. It runs the views whose reads changed, and notes where everything now is.
bool tdi_stage_update(tdi_stage *stage, td_error *error);

// The changes since the last call, in order, as a JSON array that is valid until the next call on the stage:
//   {"op":"draw","id":7,"anchor":3,"kind":"shape","props":{...}}  a new drawing, or new props or kind for one
//   {"op":"erase","id":7}                                         its id may be used again
//   {"op":"play","at":{"position":[...],"rotation":[...]},"kind":"sound","props":{...}}  once, in that frame
// `props` has every field. A trait of the game's own, whatever its name, is
//   "kind":"custom","props":{"name":"flag","fields":{...}}
// NULL if there are none.
const char *tdi_stage_take_changes(tdi_stage *stage);

// Every anchor's pose, `blend` of the way from the update before last to the last. Unused anchors hold
// anything. Valid until the next call on the stage.
const float *tdi_stage_poses(tdi_stage *stage, float blend, uint32_t *anchor_count);

// The entity's anchor, or TDI_NO_ANCHOR if nothing of it is drawn.
uint32_t tdi_stage_anchor(const tdi_stage *stage, td_entity entity);

// The entity that is drawn at an anchor, or TD_NONE.
td_entity tdi_stage_entity(const tdi_stage *stage, uint32_t anchor);
