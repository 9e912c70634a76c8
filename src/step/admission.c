#include "step/builder.h"

#include "base/error.h"

void td_list_admission(td_builder *builder, const td_admission_def *def) {
    td_admission_def own;
    tdi_copy_def(&own, sizeof own, def);
    if (own.claims) {
        td_list_trait(builder, own.claims);
    }
    if (!tdi_is_building(builder)) {
        return;
    }
    td_admission_def *listed = &builder->game->admission;
    if (listed->size) {
        td_fail(&builder->error, TD_BAD_DEFINITION, "%s: a game has one admission, and the first is at %s",
                tdi_where_of(own.source).text, tdi_where_of(listed->source).text);
    } else if (own.claims && own.claims->flags & (TD_TRAIT_EVENT | TD_TRAIT_INPUT)) {
        td_fail(&builder->error, TD_BAD_DEFINITION, "%s: a token's claims cannot be an event or an input",
                tdi_where_of(own.source).text);
    } else {
        *listed = own;
    }
}
