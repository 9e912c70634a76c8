// Which entity a drawing belongs to, and the other way about. These only read what the page already holds.
#include "schema/json.h"
#include "web/page.h"

// The id of the entity that is drawn at the anchor, as the dump writes it, or "".
TDI_EXPORT("page_entity_at") const char *tdi_page_entity_at(tdi_page *page, uint32_t anchor) {
    td_entity entity = tdi_stage_entity(page->stage, anchor);
    tdi_writer_clear(&page->text);
    tdi_print(&page->text, "%s", td_is_none(entity) ? "" : tdi_id_of(entity).text);
    return tdi_written_text(&page->text);
}

// The anchor of the entity with that index, among those that page_poses last gave, or TDI_NO_ANCHOR.
TDI_EXPORT("page_anchor_of") uint32_t tdi_page_anchor_of(const tdi_page *page, uint32_t index) {
    for (uint32_t anchor = 0; anchor < page->anchor_count; anchor++) {
        td_entity entity = tdi_stage_entity(page->stage, anchor);
        if (!td_is_none(entity) && entity.index == index) {
            return anchor;
        }
    }
    return TDI_NO_ANCHOR;
}
