#include "physics/stand_ins.h"

#include "physics/geometry.h"
#include "world/attachment.h"

#include <tandem/step.h>

// A hull or a mesh is dear to make, so the latest few shapes are kept. No answer depends on which.
enum { KEPT = 8, STAND_IN_ID = 1 };

typedef struct stand_ins {
    tdi_form forms[KEPT];
    tdi_rapier *worlds[KEPT];
    uint32_t next;
} stand_ins;

static void destroy(td_world *world, void *state) {
    (void)world;
    for (int i = 0; i < KEPT; i++) {
        tdi_rapier_destroy(((stand_ins *)state)->worlds[i]);
    }
}

static const tdi_attachment_kind stand_ins_kind = {
    .name = "standIns", .size = sizeof(stand_ins), .destroy = destroy};

bool tdi_sieve_passes(const tdi_sieve *sieve, const tdi_record *record) {
    return record->role & sieve->roles && record->id != sieve->ignored &&
           !(record->layers.own & sieve->layers.shunned) && !(record->layers.shunned & sieve->layers.own);
}

const tdi_rapier *tdi_stand_in(td_world *world, const tdi_record *record, td_transform pose) {
    stand_ins *kept = tdi_attach(world, &stand_ins_kind);
    if (!kept) {
        return NULL;
    }
    tdi_body_edit edit = {.id = STAND_IN_ID,
                          .kind = TDI_EDIT_PLACE,
                          .state = {.position = pose.position, .rotation = pose.rotation}};
    uint32_t at = 0;
    while (at < KEPT && !(kept->worlds[at] && tdi_is_same_form(&kept->forms[at], &record->form))) {
        at++;
    }
    if (at == KEPT) {
        at = kept->next++ % KEPT;
        tdi_rapier_destroy(kept->worlds[at]);
        kept->worlds[at] = tdi_rapier_create(1.0F / TD_STEPS_PER_SECOND);
        kept->forms[at] = record->form;
        edit.kind = TDI_EDIT_MAKE;
        edit.def = (tdi_body_def){
            .form = record->form, .layers = {.own = 1}, .kind = TDI_BODY_FIXED, .role = 1, .mass = 1};
    }
    tdi_rapier_edit(kept->worlds[at], &edit);
    return kept->worlds[at];
}
