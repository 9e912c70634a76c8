// A proposal names the line and not a step forward, so two players who come at once turn one page.
#include "parts.h"

// Seconds for which a screen that is behind shows each line that it missed.
static const float CATCH_UP = 1.5F;
// Metres between the top of its collider and the bubble's tail.
static const float BUBBLE_GAP = 0.1F;

// On a storyteller whose line the room itself has moved on: the step in which it did.
TD_TRAIT(tdi_told, NULL, TD_I64(step, -1));

static void prepareStorytellers(const td_step *step) {
    TD_READ_EACH(step->world, it, TD_ADDED(td_storyteller)) {
        tdi_make_sensor(step->world, it.entity);
    }
}

static void tell(const td_step *step) {
    td_world *world = step->world;
    TD_EACH_EVENT(step, it, td_contact, heard) {
        td_contact contact = *heard;
        if (!tdi_is_entering(world, &contact, TD_TRAIT_OF(td_storyteller)) ||
            TD_GET(world, contact.a, tdi_told).step == step->number) {
            continue;
        }
        td_storyteller teller = TD_GET(world, contact.a, td_storyteller);
        if (teller.line < (int32_t)teller.lines.count - 1 &&
            TD_PROPOSE(step, tdi_proposer(world, contact.a, contact.b), contact.a, td_storyteller,
                       .line = teller.line + 1) &&
            step->referee) {
            TD_SET(world, contact.a, tdi_told, .step = step->number);
        }
    }
}

static bool may_tell(const td_write *write) {
    const td_storyteller *old = write->old;
    const td_storyteller *proposed = write->proposed;
    return proposed->line - 1 == old->line && proposed->line < (int32_t)old->lines.count &&
           tdi_is_within_reach(write->world, write->body, write->entity);
}

static void followStories(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_WITH(td_storyteller, teller), TD_WITH(td_transform, at),
                 TD_OPTIONAL(td_telling, before)) {
        td_telling now =
            before && before->line <= teller->line ? *before : (td_telling){.line = teller->line};
        if (now.line < teller->line && step->number >= now.until) {
            now.line++;
            now.until = now.line < teller->line ? step->number + td_steps(CATCH_UP) : 0;
        }
        now.inRange =
            teller->range == 0 || td_nearest_controlled(world, at->position, NULL).distance <= teller->range;
        TD_PUT(world, it.entity, td_telling, now);
    }
}

static void draw_bubble(td_view *view) {
    td_storyteller teller = TD_READ(view, td_storyteller);
    td_telling telling = TD_READ(view, td_telling);
    if (telling.line < 0 || telling.line >= (int32_t)teller.lines.count) {
        return;
    }
    if (*teller.sound) {
        TD_PLAY(view, td_sound, .sound = teller.sound, .range = TDI_EARSHOT, .cue = telling.line);
    }
    if (telling.inRange) {
        TD_DRAW(view, td_bubble, .text = teller.lines.items[telling.line], .speaker = teller.speaker,
                .position = {0, TD_READ(view, td_collider).size.y / 2 + BUBBLE_GAP, 0},
                .below = td_quat_rotate(TD_READ(view, td_transform).rotation, td_v3(0, 1, 0)).y < 0);
    }
}

void tdi_list_storyteller(td_builder *b) {
    TD_BEHAVIOUR(b, td_storyteller, .description = "Shows everyone its next line when a character enters it.",
                 .trust = TD_BOTH, .authority = TD_AUTHORITY_SHARED);
    TD_VIEW(b, td_telling, draw_bubble);
    TD_GUARD(b, td_storyteller, may_tell);
    TD_LIST_TRAIT(b, tdi_told);
    TD_SYSTEM(b, TD_INPUT, prepareStorytellers);
    TD_SYSTEM(b, TD_PHYSICS, tell, .side = TD_BOTH);
    TD_SYSTEM(b, TD_PHYSICS, followStories, .side = TD_CLIENT);
}
