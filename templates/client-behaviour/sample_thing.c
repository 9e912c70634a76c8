#include "sample_thing.h"

// Runs on each page, and again only when what it reads has changed.
static void draw_sample_thing(td_view *v) {
    SampleThing self = TD_READ(v, SampleThing);
    TD_DRAW(v, td_shape, .form = TD_FORM_SPHERE, .size = {0.6F, 0.6F, 0.6F}, .position = {0, 1, 0},
            .color = self.color, .glow = self.brightness);
}

// A Client behaviour changes only what players see. One that decides something needs `.trust = TD_SERVER`
// and a TD_SYSTEM.
TD_PLUGIN(sample_thing_plugin, b, .name = "sample-thing", .description = "Draws sampleThing.") {
    TD_BEHAVIOUR(b, SampleThing, .description = "Shines in its colour.", .trust = TD_CLIENT,
                 .view = draw_sample_thing);
}
