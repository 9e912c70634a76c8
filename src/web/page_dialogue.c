// A choice in the dialogue box. page/src/draw/dialogue.ts is the other side.
#include "web/page.h"

#include <tandem/plugins/npcs.h>

TDI_EXPORT("page_choose") void tdi_page_choose(tdi_page *page, uint32_t turn, uint32_t choice) {
    if (page->play->send && td_find_trait(page->world, TD_TRAIT_OF(td_talk)->name)) {
        page->play->send(page, TD_TRAIT_OF(td_choose), &(td_choose){turn, choice});
    }
}
