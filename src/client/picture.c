#include "client/picture.h"

#include "client/state.h"
#include "scene/content.h"
#include "schema/schema.h"

#include <string.h>

typedef struct tdi_slot {
    td_drawing drawing; // First, so that the lists point at slots too.
    uint32_t anchor;
    uint32_t place; // In `drawn`, unless it is erased.
    bool is_changed;
    TDI_ARRAY(unsigned char) memory; // The record, then the packed fields that its strings point into.
} tdi_slot;

static size_t size_of(tdi_drawing drawing) {
    return drawing.kind->record_size + drawing.fields.size;
}

// `memory` has room for size_of(drawing).
static const void *unpack_into(unsigned char *memory, tdi_drawing drawing) {
    unsigned char *fields = memory + drawing.kind->record_size;
    if (drawing.fields.size) {
        memcpy(fields, drawing.fields.data, drawing.fields.size);
    }
    drawing.fields.data = fields;
    tdi_unpack_drawing(drawing, memory);
    return memory;
}

// ---- As the stage's renderer

// `changed` has room for every slot, so that erasing cannot fail.
static tdi_slot *slot_of(tdi_picture *picture, uint32_t id) {
    if (!TDI_RESERVE(picture->allocator, &picture->slots, id + 1) ||
        !TDI_RESERVE(picture->allocator, &picture->changed, id + 1)) {
        return NULL;
    }
    if (!picture->slots.items[id]) {
        picture->slots.items[id] = tdi_alloc(picture->allocator, sizeof(tdi_slot));
        picture->slots.count = id < picture->slots.count ? picture->slots.count : id + 1;
    }
    return picture->slots.items[id];
}

static void note_change(tdi_picture *picture, tdi_slot *slot) {
    if (!slot->is_changed) {
        slot->is_changed = true;
        picture->changed.items[picture->changed.count++] = &slot->drawing;
    }
}

static bool draw(void *context, uint32_t id, uint32_t anchor, tdi_drawing drawing) {
    tdi_picture *picture = context;
    tdi_slot *slot = slot_of(picture, id);
    if (!slot || !TDI_RESERVE(picture->allocator, &picture->drawn, picture->drawn.count + 1) ||
        !TDI_RESERVE(picture->allocator, &slot->memory, size_of(drawing))) {
        return false;
    }
    if (!slot->drawing.kind) {
        slot->place = picture->drawn.count;
        picture->drawn.items[picture->drawn.count++] = &slot->drawing;
    }
    slot->anchor = anchor;
    slot->drawing = (td_drawing){.id = id,
                                 .kind = drawing.kind,
                                 .props = unpack_into(slot->memory.items, drawing),
                                 .entity = tdi_stage_entity(picture->stage, anchor)};
    note_change(picture, slot);
    return true;
}

static void erase(void *context, uint32_t id) {
    tdi_picture *picture = context;
    tdi_slot *slot = id < picture->slots.count ? picture->slots.items[id] : NULL;
    if (slot && slot->drawing.kind) {
        slot->drawing.kind = slot->drawing.props = NULL;
        picture->drawn.items[slot->place] = NULL;
        note_change(picture, slot);
    }
}

static bool play(void *context, td_transform at, tdi_drawing drawing) {
    tdi_picture *picture = context;
    td_drawing *effect = tdi_arena_alloc(&picture->played, sizeof *effect);
    unsigned char *memory = tdi_arena_alloc(&picture->played, size_of(drawing));
    if (!effect || !memory) {
        return false;
    }
    *effect = (td_drawing){.kind = drawing.kind, .props = unpack_into(memory, drawing), .frame = at};
    return TDI_PUSH(picture->allocator, &picture->effects, effect);
}

// ---- Its life

void tdi_picture_init(tdi_picture *picture, const td_allocator *allocator) {
    *picture = (tdi_picture){.allocator = allocator, .played.allocator = allocator};
}

void tdi_picture_free(tdi_picture *picture) {
    const td_allocator *allocator = picture->allocator;
    tdi_stage_destroy(picture->stage);
    for (uint32_t id = 0; id < picture->slots.count; id++) {
        if (picture->slots.items[id]) {
            TDI_FREE_ARRAY(allocator, &picture->slots.items[id]->memory);
            tdi_free(allocator, picture->slots.items[id]);
        }
    }
    TDI_FREE_ARRAY(allocator, &picture->slots);
    TDI_FREE_ARRAY(allocator, &picture->drawn);
    TDI_FREE_ARRAY(allocator, &picture->changed);
    TDI_FREE_ARRAY(allocator, &picture->effects);
    TDI_FREE_ARRAY(allocator, &picture->assets);
    tdi_arena_free(&picture->played);
}

static bool list_assets(const td_allocator *allocator, tdi_asset_list *assets, td_bytes content) {
    bool ok = true;
    tdi_model model;
    for (tdi_cursor cursor = tdi_content_open(content); ok && tdi_content_next_model(&cursor, &model);) {
        ok = TDI_PUSH(allocator, assets,
                      (td_asset){TD_ASSET_MODEL, model.name, model.url, model.digest, .min = model.min,
                                 .max = model.max, .lift = model.lift});
    }
    tdi_medium medium;
    for (tdi_cursor cursor = tdi_content_open(content); ok && tdi_content_next_medium(&cursor, &medium);) {
        ok = (medium.kind != TD_MEDIA_IMAGE && medium.kind != TD_MEDIA_SOUND) ||
             TDI_PUSH(allocator, assets,
                      (td_asset){medium.kind == TD_MEDIA_IMAGE ? TD_ASSET_IMAGE : TD_ASSET_SOUND, medium.name,
                                 medium.url, medium.digest, .frame_width = medium.frameWidth,
                                 .frame_height = medium.frameHeight, .margin = medium.margin,
                                 .spacing = medium.spacing, .is_smooth = medium.smooth});
    }
    return ok;
}

bool tdi_picture_show(tdi_picture *picture, td_world *world, td_bytes content, td_error *error) {
    tdi_asset_list assets = {0};
    tdi_stage *stage = NULL;
    if (!(list_assets(picture->allocator, &assets, content) || tdi_out_of_memory(error)) ||
        !(stage = tdi_stage_create(world, error))) {
        TDI_FREE_ARRAY(picture->allocator, &assets);
        return false;
    }
    tdi_stage_destroy(picture->stage);
    TDI_FREE_ARRAY(picture->allocator, &picture->assets);
    picture->stage = stage;
    picture->assets = assets;
    tdi_stage_set_renderer(stage, (tdi_renderer){picture, draw, erase, play, .poses_all = true});
    return true;
}

// ---- Frames

void tdi_picture_begin_frame(tdi_picture *picture) {
    for (uint32_t i = 0; i < picture->changed.count; i++) {
        ((tdi_slot *)picture->changed.items[i])->is_changed = false;
    }
    picture->changed.count = picture->effects.count = 0;
    tdi_arena_clear(&picture->played);
}

static td_transform pose_at(const tdi_picture *picture, uint32_t anchor) {
    td_transform pose;
    memcpy(&pose, picture->poses + (size_t)anchor * TDI_POSE_FLOATS, sizeof pose);
    return pose;
}

void tdi_picture_end_frame(tdi_picture *picture, float blend) {
    if (!picture->stage) {
        return;
    }
    picture->poses = tdi_stage_poses(picture->stage, blend, &(uint32_t){0});
    uint32_t kept = 0;
    for (uint32_t i = 0; i < picture->drawn.count; i++) {
        tdi_slot *slot = (tdi_slot *)picture->drawn.items[i];
        if (slot) {
            slot->drawing.frame = pose_at(picture, slot->anchor);
            slot->place = kept;
            picture->drawn.items[kept++] = &slot->drawing;
        }
    }
    picture->drawn.count = kept;
}

// ---- What a program reads

td_transform td_client_pose(const td_client *client, td_entity entity) {
    const tdi_picture *picture = &client->picture;
    uint32_t anchor = picture->stage ? tdi_stage_anchor(picture->stage, entity) : TDI_NO_ANCHOR;
    return anchor == TDI_NO_ANCHOR ? TD_DEFAULTS(td_transform) : pose_at(picture, anchor);
}

const void *td_drawn_as(const td_drawing *drawing, const td_trait *kind) {
    return drawing->kind && tdi_same_declaration(drawing->kind, kind) ? drawing->props : NULL;
}

td_drawings td_client_drawings(const td_client *client) {
    return (td_drawings){client->picture.drawn.items, client->picture.drawn.count};
}

td_drawings td_client_changes(const td_client *client) {
    return (td_drawings){client->picture.changed.items, client->picture.changed.count};
}

td_drawings td_client_effects(const td_client *client) {
    return (td_drawings){client->picture.effects.items, client->picture.effects.count};
}

const td_asset *td_client_asset(const td_client *client, uint32_t index) {
    return index < client->picture.assets.count ? &client->picture.assets.items[index] : NULL;
}

const td_asset *td_client_find_asset(const td_client *client, td_asset_kind kind, const char *name) {
    const td_asset *asset;
    for (uint32_t i = 0; name && (asset = td_client_asset(client, i)); i++) {
        if (asset->kind == kind && strcmp(asset->name, name) == 0) {
            return asset;
        }
    }
    return NULL;
}
