// Events: named and typed like traits, and listed with TD_LIST_TRAIT.
//
//     TD_EVENT(Scored, "scored", TD_U32(points, 1));
//
//     TD_EMIT(step, TD_TO_ALL, Scored, .points = 3);
//     TD_EACH_EVENT(step, it, Scored, scored) { total += scored->points; }
//
// Each system meets each event once, in the order of emission: in the same step if it runs after the
// emitter, and otherwise in the next.
#pragma once

#include "step.h"

/// Declares an event as TD_TRAIT declares a trait. With TD_LOCAL it stays among one machine's Client
/// systems.
#define TD_EVENT(T, name, ...) TD_DECLARE_(T, name, TD_TRAIT_EVENT, , __VA_ARGS__)

/// Declares an event without fields. Options may follow the name.
#define TD_SIGNAL(T, name, ...) \
    TD_DECLARE_(T, name, TD_TRAIT_EVENT, char unused_;, (TD_FLAG_, 0), ##__VA_ARGS__)

/// An option: the event may be lost on its way, and is never sent twice.
#define TD_UNRELIABLE (TD_FLAG_, TD_TRAIT_UNRELIABLE)

/// An option: clients may send the event to the room. The room refuses any other from them.
#define TD_FROM_CLIENTS (TD_FLAG_, TD_TRAIT_FROM_CLIENTS)

// Who hears an event: one of these two, or a player's number. The room's systems hear all of them.
#define TD_TO_ROOM 0u
#define TD_TO_ALL UINT32_MAX

/// Emits an event whose other fields are at their defaults. A Client system may emit a local event, or send
/// TD_TO_ROOM one that is TD_FROM_CLIENTS; that becomes a command which names its sender.
#define TD_EMIT(step, to, T, ...) td_emit(step, to, TD_PROPS(T, __VA_ARGS__))
TD_API bool td_emit(const td_step *step, uint32_t to, td_props event);

/// Where a system is in the events. It starts zeroed.
typedef struct td_event_cursor {
    uint32_t sender; ///< The player who sent the current event, or 0 if a system or the engine did.
    uint32_t next_;
} td_event_cursor;

/// Declares the cursor `it` and `const T *name`, and runs the body for each new event of that type.
// clang-format off
#define TD_EACH_EVENT(step, it, T, name) \
    for (T name##_record_, *name##_once_ = &name##_record_; name##_once_; name##_once_ = NULL) \
    for (const T *const name __attribute__((unused)) = &name##_record_; name##_once_; name##_once_ = NULL) \
    for (td_event_cursor it = {0}; td_next_event(step, &it, TD_TRAIT_OF(T), &name##_record_);)
// clang-format on

/// Fills `record` with the next event of the type, or returns false.
TD_API bool td_next_event(const td_step *step, td_event_cursor *cursor, const td_trait *type, void *record);
