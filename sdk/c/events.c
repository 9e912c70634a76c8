// The mod's exports and handlers. A mod may define any of them itself.
#include "loans.h"

#define UNLESS_DEFINED __attribute__((weak))

UNLESS_DEFINED void td_mod_init(void) {
}

UNLESS_DEFINED void td_mod_on_join(uint32_t player) {
    (void)player;
}

UNLESS_DEFINED void td_mod_on_leave(uint32_t player) {
    (void)player;
}

UNLESS_DEFINED void td_mod_on_tick(void) {
}

UNLESS_DEFINED void td_mod_on_interact(const td_mod_interaction *interaction) {
    (void)interaction;
}

UNLESS_DEFINED void td_mod_on_contact(const td_mod_contact *contact) {
    (void)contact;
}

UNLESS_DEFINED void td_mod_on_refusal(const td_mod_refusal *refusal) {
    td_mod_log("%s was refused: %s", refusal->verb, refusal->message);
}

static uint32_t take_player(wit_entity_own_player_t player) {
    uint32_t number = wit_entity_method_player_id(wit_entity_borrow_player(player));
    wit_entity_player_drop_own(player);
    return number;
}

static td_mod_subject take_subject(exports_wit_events_subject_t *subject) {
    return (td_mod_subject){tdi_lend_handle(subject->entity),
                            subject->id.is_some ? tdi_lend_text(&subject->id.val) : ""};
}

UNLESS_DEFINED void exports_wit_events_init(void) {
    td_mod_init();
    tdi_end_loans();
}

UNLESS_DEFINED void exports_wit_events_on_join(wit_entity_own_player_t player) {
    td_mod_on_join(take_player(player));
    tdi_end_loans();
}

UNLESS_DEFINED void exports_wit_events_on_leave(wit_entity_own_player_t player) {
    td_mod_on_leave(take_player(player));
    tdi_end_loans();
}

UNLESS_DEFINED void exports_wit_events_on_tick(void) {
    td_mod_on_tick();
    tdi_end_loans();
}

UNLESS_DEFINED void exports_wit_events_on_interact(wit_entity_own_player_t player,
                                                   exports_wit_events_subject_t *target, wit_vec3_t *point,
                                                   float distance) {
    td_mod_on_interact(&(td_mod_interaction){
        take_player(player), take_subject(target), {point->x, point->y, point->z}, distance});
    tdi_end_loans();
}

UNLESS_DEFINED void exports_wit_events_on_contact(exports_wit_events_subject_t *target,
                                                  exports_wit_events_subject_t *other, wit_vec3_t *point,
                                                  bool started) {
    td_mod_on_contact(&(td_mod_contact){
        take_subject(target), take_subject(other), {point->x, point->y, point->z}, started});
    tdi_end_loans();
}
