// The game of rows R4 and T1.
#include <tandem/tandem.h>

enum { ENTITIES = 100, BALLS = 5, MOTES = 30000 };

TD_TRAIT(Health, "health", TD_U16(hp, 100));
TD_TRAIT(Mote, "mote", TD_SERVER_ONLY, TD_F32(x, 0), TD_F32(z, 0), TD_F32(heading, 0));

// A floor, five balls that drop onto it, and bystanders.
static void yard(td_scene *s) {
    TD_ENTITY(s, .position = {0, -0.5f, 0}, .collider = TD_COLLIDER(.size = {100, 1, 100})) {
    }
    for (int i = 0; i < BALLS; i++) {
        TD_ENTITY(s, .position = {2.0f * i, 1, 0},
                  .collider = TD_COLLIDER(.shape = TD_COLLIDER_SPHERE, .kind = TD_DYNAMIC)) {
        }
    }
    for (int i = 1 + BALLS; i < ENTITIES; i++) {
        TD_ENTITY(s, .position = {0.5f * i, 0, 5}) {
            TD_USE(s, Health, .hp = 100);
        }
    }
}

// It only names the room whose motes drift.
static void gale(td_scene *s) {
    (void)s;
}

// The work is the room's alone, so that its clients leave the cores to the server.
static void driftMotes(const td_step *step) {
    td_world *world = step->world;
    for (int i = 0; step->number == 1 && *TD_GET(world, TD_ROOT, td_current_scene).name == 'g' && i < MOTES;
         i++) {
        TD_SET(world, td_spawn(world), Mote, .heading = (float)i);
    }
    TD_UPDATE_EACH(world, it, TD_WITH(Mote, mote)) {
        mote->heading = td_atan2(td_sin(mote->x + mote->heading), td_cos(mote->z));
        mote->x += td_cos(mote->heading) / TD_STEPS_PER_SECOND;
        mote->z += td_sin(mote->heading) / TD_STEPS_PER_SECOND;
    }
}

TD_PLUGIN(yard_plugin, b, .name = "yard", .description = "Gives rooms something to hold, or to do.") {
    TD_LIST_TRAIT(b, Health);
    TD_LIST_TRAIT(b, Mote);
    TD_SYSTEM(b, TD_MOTION, driftMotes);
}

TD_GAME(b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, yard_plugin);
    TD_SCENE(b, yard);
    TD_SCENE(b, gale);
}
