// Watching a recording. page/src/play/replay.ts is the other side.
#include "base/error.h"
#include "scene/content.h"
#include "step/recording.h"
#include "web/page.h"

typedef struct watching {
    td_replay *replay;
    bool has_parted;
} watching;

// Once the hashes have parted every later step's differs too, so only the first is an error.
static bool judge(watching *w, td_replay_status status, const td_error *cause, td_error *error) {
    bool is_news = status == TD_REPLAY_FAILED || (status == TD_REPLAY_PARTED && !w->has_parted);
    w->has_parted |= status == TD_REPLAY_PARTED;
    return !is_news || tdi_error_pass(error, cause);
}

static bool step(tdi_page *page, const td_input *input, td_error *error) {
    (void)input;
    watching *w = page->state;
    td_error cause = {0};
    return judge(w, td_replay_step(w->replay, &cause), &cause, error);
}

static const tdi_play play = {.step = step};

// Opens the recording in the inbox at its first step. A room's is seen as `player` saw it.
TDI_EXPORT("page_watch") bool tdi_page_watch(tdi_page *page, uint32_t size, uint32_t player) {
    watching *w = tdi_page_begin(page, &play, sizeof *w);
    if (!w) {
        return false;
    }
    td_bytes recording = tdi_page_keep_inbox(page, size);
    tdi_cursor cursor = tdi_cursor_over(recording);
    tdi_recording_header header;
    if (!tdi_take_recording_header(&cursor, &header, &page->error) ||
        !tdi_content_check(header.content, &page->error) ||
        !(w->replay = tdi_replay_watch(page->game, recording, player, &page->error))) {
        return false;
    }
    page->world = td_replay_world(w->replay);
    page->content = header.content;
    return tdi_page_update_stage(page, &page->error);
}

TDI_EXPORT("page_first_step") double tdi_page_first_step(const tdi_page *page) {
    const watching *w = page->state;
    return (double)td_replay_about(w->replay)->first_step;
}

TDI_EXPORT("page_last_step") double tdi_page_last_step(const tdi_page *page) {
    const watching *w = page->state;
    return (double)td_replay_about(w->replay)->last_step;
}

// Goes to the end of one of its steps. After a failure it can still be watched.
TDI_EXPORT("page_seek") bool tdi_page_seek(tdi_page *page, double step_number) {
    watching *w = page->state;
    td_replay_status status;
    bool ok = true;
    do {
        td_error cause = {0};
        status = td_replay_seek(w->replay, (int64_t)step_number, &cause);
        ok &= judge(w, status, &cause, &page->error);
    } while (status == TD_REPLAY_PARTED && td_world_step_number(page->world) < (int64_t)step_number);
    return tdi_page_update_stage(page, ok ? &page->error : NULL) && ok;
}
