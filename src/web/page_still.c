// Showing a paused room, and its past. page/devtools/stills.ts is the other side.
#include "scene/still.h"
#include "web/page.h"

static const tdi_play no_play = {0};

// Shows the message in the inbox, as `player` would see it. It takes the place of a play, and is never
// stepped.
TDI_EXPORT("page_show_still") bool tdi_page_show_still(tdi_page *page, uint32_t size, uint32_t player) {
    tdi_still *still = page->state ? page->state : tdi_page_begin(page, &no_play, sizeof *still);
    if (!still) {
        return false;
    }
    still->game = page->game;
    still->player = player;
    still->content.allocator = &tdi_page_heap;
    bool is_shown = tdi_still_show(still, (td_bytes){page->inbox.items, size}, &page->error);
    page->world = still->world;
    page->content = tdi_written(&still->content);
    return tdi_page_update_stage(page, is_shown ? &page->error : NULL) && is_shown;
}
