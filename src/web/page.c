// The exports that every way to play shares: the game, the step and the picture.
#include "web/page.h"

#include "scene/content.h"
#include "schema/json.h"

const td_allocator tdi_page_heap = {0};

// NULL when memory runs out.
TDI_EXPORT("page_create") tdi_page *tdi_page_create(void) {
    tdi_page *page = tdi_alloc(&tdi_page_heap, sizeof *page);
    if (page) {
        page->text.allocator = &tdi_page_heap;
    }
    return page;
}

// Builds the game. The other exports need that to have succeeded.
TDI_EXPORT("page_start") bool tdi_page_start(tdi_page *page) {
    page->game = td_game_create(td_game_entry(), &page->error);
    return page->game != NULL;
}

// The message of the last call that returned false.
TDI_EXPORT("page_error") const char *tdi_page_error(const tdi_page *page) {
    return page->error.message;
}

// Where to put `size` bytes for the next call to take. NULL when memory runs out.
TDI_EXPORT("page_inbox") uint8_t *tdi_page_inbox(tdi_page *page, uint32_t size) {
    return TDI_RESERVE(&tdi_page_heap, &page->inbox, size ? size : 1) ? page->inbox.items : NULL;
}

td_bytes tdi_page_keep_inbox(tdi_page *page, uint32_t size) {
    td_bytes kept = {page->inbox.items, size};
    page->inbox.items = NULL;
    page->inbox.capacity = 0;
    return kept;
}

void *tdi_page_begin(tdi_page *page, const tdi_play *play, size_t size) {
    page->play = play;
    page->state = tdi_alloc(&tdi_page_heap, size);
    if (!page->state) {
        tdi_out_of_memory(&page->error);
    }
    return page->state;
}

// ---- The step, once a play has begun

void tdi_page_set_input(tdi_page *page, td_props input) {
    if (page->play->set_input) {
        page->play->set_input(page, input);
    }
}

bool tdi_page_update_stage(tdi_page *page, td_error *error) {
    if (!page->world) {
        return true;
    }
    if (!page->stage) {
        page->stage = tdi_stage_create(page->world, error);
    }
    return page->stage && tdi_stage_update(page->stage, error);
}

// Steps once with the fields of td_input. After a failure the game can still go on.
TDI_EXPORT("page_step")
bool tdi_page_step(tdi_page *page, float move_x, float move_z, float yaw, float pitch, bool jump,
                   bool interact, bool action) {
    td_input input = {.moveX = move_x,
                      .moveZ = move_z,
                      .yaw = yaw,
                      .pitch = pitch,
                      .jump = jump,
                      .interact = interact,
                      .action = action};
    bool stepped = page->play->step(page, &input, &page->error);
    return tdi_page_update_stage(page, stepped ? &page->error : NULL) && stepped;
}

TDI_EXPORT("page_is_playing") bool tdi_page_is_playing(const tdi_page *page) {
    return page->stage != NULL;
}

// ---- The picture, once the page is playing

// The model table as a JSON array.
TDI_EXPORT("page_models") const char *tdi_page_models(tdi_page *page) {
    tdi_writer_clear(&page->text);
    tdi_print(&page->text, "[");
    tdi_cursor cursor = tdi_content_open(page->content);
    tdi_model model;
    for (const char *comma = ""; tdi_content_next_model(&cursor, &model); comma = ",") {
        tdi_print(&page->text, "%s", comma);
        tdi_json_record(&page->text, TD_TRAIT_OF(tdi_model), &model);
    }
    tdi_print(&page->text, "]");
    return tdi_written_text(&page->text);
}

TDI_EXPORT("page_take_changes") const char *tdi_page_take_changes(tdi_page *page) {
    return tdi_stage_take_changes(page->stage);
}

TDI_EXPORT("page_poses") const float *tdi_page_poses(tdi_page *page, float blend) {
    return tdi_stage_poses(page->stage, blend, &page->anchor_count);
}

// How many floats page_poses last gave.
TDI_EXPORT("page_pose_floats") uint32_t tdi_page_pose_floats(const tdi_page *page) {
    return page->anchor_count * TDI_POSE_FLOATS;
}

// The anchor of what the player controls, or TDI_NO_ANCHOR.
TDI_EXPORT("page_focus") uint32_t tdi_page_focus(const tdi_page *page) {
    td_world *world = page->world;
    td_entity body = TD_GET(world, td_seat(world, td_local_player(world)), td_player).body;
    return td_is_none(body) ? TDI_NO_ANCHOR : tdi_stage_anchor(page->stage, body);
}

// Makes the next changes declare every drawing afresh, for a picture that has shown something else.
TDI_EXPORT("page_restage") bool tdi_page_restage(tdi_page *page) {
    tdi_stage_destroy(page->stage);
    page->stage = NULL;
    return tdi_page_update_stage(page, &page->error);
}

// The number of the player whose screen this is.
TDI_EXPORT("page_player") uint32_t tdi_page_player(const tdi_page *page) {
    return td_local_player(page->world);
}

TDI_EXPORT("page_step_number") double tdi_page_step_number(const tdi_page *page) {
    return (double)td_world_step_number(page->world);
}
