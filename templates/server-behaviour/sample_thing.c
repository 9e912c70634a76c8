#include "sample_thing.h"

// Runs in the room, 60 times a second. What it writes to `self` reaches every player.
static void updateSampleThing(const td_step *step) {
    TD_UPDATE_EACH(step->world, it, TD_WITH(SampleThing, self), TD_WITH(td_transform, at)) {
        self->isActive = td_nearest_controlled(step->world, at->position, NULL).distance <= self->radius;
    }
}

// Runs on each page, and again only when what it reads has changed.
static void draw_sample_thing(td_view *v) {
    SampleThing self = TD_READ(v, SampleThing);
    TD_DRAW(v, td_shape, .form = TD_FORM_SPHERE, .size = {0.6F, 0.6F, 0.6F}, .position = {0, 1, 0},
            .color = self.isActive ? 0xffd166 : 0x8d99ae, .glow = self.isActive ? 3 : 0);
}

TD_PLUGIN(sample_thing_plugin, b, .name = "sample-thing", .description = "Runs sampleThing.") {
    TD_BEHAVIOUR(b, SampleThing, .description = "Active while a player is within its radius.",
                 .trust = TD_SERVER, .view = draw_sample_thing);
    TD_SYSTEM(b, TD_RULES, updateSampleThing);
}
