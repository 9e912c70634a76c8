// What the plugin's files share. Each file lists its own behaviour.
#pragma once

#include <tandem/plugins/behaviours.h>
#include <tandem/tandem.h>

// On an entity that is on a track: it was `distance` along it in step `step`, and has kept to `speed` since.
// `length` is of a round trip. It changes only when someone else changes the td_track_mover.
TD_TRAIT(tdi_track_start, "trackStart", TD_I64(step, 0), TD_F32(distance, 0), TD_F32(speed, 0),
         TD_F64(length, 0));

void tdi_list_spin(td_builder *b);
void tdi_list_bob(td_builder *b);
void tdi_list_pickup(td_builder *b);
void tdi_list_interact(td_builder *b);
void tdi_list_trigger(td_builder *b);
void tdi_list_health(td_builder *b);
void tdi_list_chase(td_builder *b);
void tdi_list_track_mover(td_builder *b);

// Whether it is a character that has not fallen.
bool tdi_is_standing(td_world *world, td_entity entity);

// This screen's standing character, or TD_NONE.
td_entity tdi_local_character(td_world *world);

// Whether `entity` is `ancestor` or is below it.
bool tdi_descends_from(td_world *world, td_entity entity, td_entity ancestor);

// Runs the callbacks of a Client behaviour for the entities that lost a local tag, and then for those that
// gained it. The system calls it once a step, when it has set its tags.
typedef struct tdi_callback_span {
    const td_trait *cause; // The trait that earns an entity the tag.
    const td_trait *tag, *behaviour;
    const char *begins, *ends;
} tdi_callback_span;
void tdi_notify_span(const td_step *step, tdi_callback_span span);

static inline td_vec3 tdi_position_of(td_world *world, td_entity entity) {
    return TD_GET(world, entity, td_transform).position;
}
