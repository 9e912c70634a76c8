// What the fight looks and sounds like. None of it changes the game.
#include "arena.h"

enum { AQUA = 0x5fe8ff, ACID = 0xb8ff4a, EMBER = 0xffb040, GLOOM = 0xc455ff };
static const float EARSHOT = 45;                     // Metres.
static const td_vec3 RIFLE = {0.27f, 0.86f, -0.85f}; // Its muzzle, on a ranger's model.

// On a local entity: damage that this screen's player has dealt, rising from where they dealt it.
TD_TRAIT(Floater, "floater", TD_LOCAL, TD_I32(damage, 0), TD_I64(until, 0));

static void play_trace(const td_step *step, const td_trace *trace, bool is_own) {
    if (is_named(trace->name, "rifle")) {
        TD_PLAY(step, td_sound, .sound = "shot", .position = trace->from, .range = EARSHOT,
                .volume = is_own ? 0.5f : 0.2f, .pitchSpread = 0.08f);
    } else if (is_named(trace->name, "spit") && trace->began) {
        TD_PLAY(step, td_sound, .sound = "spit", .position = trace->from, .range = EARSHOT);
    }
    if (trace->landed && trace->blast > 0) {
        TD_PLAY(step, td_sound, .sound = "boom", .position = trace->to, .range = 2 * EARSHOT);
        TD_PLAY(step, td_particles, .position = trace->to, .count = 70, .seconds = 0.55f,
                .spread = 2 * trace->blast, .size = 1.3f, .endSize = 0.2f, .color = 0xffe9a0,
                .endColor = 0xff4a20);
        TD_PLAY(step, td_particles, .position = trace->to, .count = 40, .seconds = 1.1f,
                .velocity = {0, 6, 0}, .spread = 7, .gravity = 14, .color = EMBER);
    } else if (trace->landed && !is_named(trace->name, "claw")) {
        TD_PLAY(step, td_particles, .position = trace->to, .count = 7, .seconds = 0.3f, .spread = 4,
                .size = 0.16f, .color = 0xffffff, .endColor = is_named(trace->name, "spit") ? ACID : AQUA);
    }
}

static void play_hurt(const td_step *step, const td_hurt *hurt, td_entity ranger) {
    if (td_same(hurt->by, ranger)) {
        td_entity floater = td_spawn(step->world);
        td_vec3 aside = {td_random_between(step->world, -0.5f, 0.5f), 0.5f, 0};
        TD_SET(step->world, floater, td_transform, .position = td_v3_add(hurt->position, aside));
        TD_SET(step->world, floater, Floater, .damage = (int32_t)(hurt->damage + 0.99f),
               .until = step->number + td_steps(0.5f));
        TD_PLAY(step, td_sound, .sound = "hit", .volume = 0.5f, .pitchSpread = 0.05f);
    } else if (td_same(hurt->entity, ranger)) {
        TD_PLAY(step, td_sound, .sound = "hurt");
        TD_PLAY(step, td_particles, .position = hurt->position, .count = 18, .seconds = 0.4f, .spread = 3,
                .size = 0.25f, .color = 0xff4d5e);
    }
}

static void playFlourishes(const td_step *step) {
    td_world *world = step->world;
    td_entity ranger = TD_GET(world, td_seat(world, td_local_player(world)), td_player).body;
    TD_READ_EACH(world, it, TD_ADDED(td_trace), TD_WITH(td_trace, trace)) {
        play_trace(step, trace, td_same(trace->by, ranger));
    }
    TD_EACH_EVENT(step, it, td_hurt, hurt) {
        play_hurt(step, hurt, ranger);
    }
    TD_EACH_EVENT(step, it, td_died, death) {
        TD_PLAY(step, td_sound, .sound = "pop", .position = death->position, .range = EARSHOT,
                .pitchSpread = 0.15f);
        TD_PLAY(step, td_particles, .position = td_v3_add(death->position, td_v3(0, 0.6f, 0)), .count = 32,
                .area = {0.6f, 0.6f, 0.6f}, .velocity = {0, 3, 0}, .spread = 3.5f, .gravity = 10,
                .size = 0.4f, .color = TD_HAS(world, death->entity, td_character) ? 0xffffff : GLOOM,
                .endColor = 0x4b2a91);
    }
    TD_EACH_EVENT(step, it, td_looted, looted) {
        TD_PLAY(step, td_sound, .sound = "loot", .volume = 0.7f);
    }
    TD_EACH_EVENT(step, it, td_item_used, used) {
        TD_PLAY(step, td_sound, .sound = "drink");
        TD_PLAY(step, td_particles, .position = TD_GET(world, ranger, td_transform).position, .count = 30,
                .area = {1, 0.4f, 1}, .velocity = {0, 2.6f, 0}, .spread = 0.4f, .color = 0x7dffa8);
    }
}

static void moveFlourishes(const td_step *step) {
    TD_UPDATE_EACH(step->world, it, TD_WITH(Floater, floater), TD_WITH(td_transform, at)) {
        at->position.y += 2 * step->dt;
        if (step->number >= floater->until) {
            td_destroy(step->world, it.entity);
        }
    }
    TD_READ_EACH(step->world, it, TD_HAVING(td_loot)) {
        TD_SET(step->world, it.entity, td_pose_offset,
               .rotation = td_quat_from_yaw((float)(step->number % 180) * (2 * TD_PI / 180)));
    }
}

static void draw_floater(td_view *v) {
    TD_DRAW(v, td_text, .text = td_view_text(v, "%d", TD_READ(v, Floater).damage), .color = 0xffe08a);
}

// From the rifle as it is drawn, which is lower than where the shot was judged from, and for others a little
// behind.
static void draw_trace(td_view *v) {
    td_trace trace = TD_READ(v, td_trace);
    if (!is_named(trace.name, "rifle") || !TD_SEES(v, trace.by, td_transform)) {
        return;
    }
    td_transform ranger = TD_READ_OF(v, trace.by, td_transform);
    if (TD_SEES(v, trace.by, td_pose)) {
        td_pose pose = TD_READ_OF(v, trace.by, td_pose);
        ranger = (td_transform){pose.position, pose.rotation};
    }
    td_vec3 muzzle = td_v3_sub(td_v3_add(ranger.position, td_quat_rotate(ranger.rotation, RIFLE)), trace.to);
    td_vec3 across = td_v3_normalize(td_v3(muzzle.z, 0, -muzzle.x));
    TD_DRAW(v, td_shape, .form = TD_FORM_CYLINDER, .size = {0.06f, td_v3_length(muzzle), 0.06f},
            .position = td_v3_scale(muzzle, 0.5f), .color = AQUA, .glow = 1, .opacity = 0.49f,
            .rotation = td_quat_from_axis(across, td_acos(td_v3_normalize(muzzle).y)));
    TD_DRAW(v, td_shape, .form = TD_FORM_SPHERE, .size = {0.14f, 0.14f, 0.14f}, .position = muzzle,
            .color = AQUA, .glow = 2);
}

static void draw_projectile(td_view *v) {
    bool is_comet = is_named(TD_READ(v, td_attack).name, "comet");
    float width = is_comet ? 0.45f : 0.3f;
    TD_DRAW(v, td_shape, .form = TD_FORM_SPHERE, .size = {width, width, width},
            .color = is_comet ? EMBER : ACID, .glow = 2);
    TD_DRAW(v, td_particles, .count = is_comet ? 40 : 12, .seconds = 0.35f, .spread = 0.8f, .size = width,
            .color = is_comet ? 0xffe9a0 : ACID, .endColor = is_comet ? 0xff4a20 : 0x2f8f62);
}

static void draw_casting(td_view *v) {
    if (TD_SEES(v, td_view_entity(v), td_casting)) {
        TD_PLAY(v, td_sound, .sound = "charge", .range = EARSHOT, .volume = 0.6f);
        TD_DRAW(v, td_shape, .form = TD_FORM_SPHERE, .size = {0.3f, 0.3f, 0.3f}, .position = RIFLE,
                .color = EMBER, .glow = 2);
    }
}

static void draw_loot(td_view *v) {
    TD_DRAW(v, td_particles, .count = 5, .seconds = 1.2f, .area = {0.5f, 0.2f, 0.5f},
            .velocity = {0, 1.1f, 0}, .spread = 0.1f, .size = 0.13f, .color = 0xfff6c8);
}

TD_PLUGIN(flourishes_plugin, b, .name = "flourishes",
          .description = "Plays the fight's sounds and particles.") {
    TD_VIEW(b, Floater, draw_floater);
    TD_VIEW(b, td_trace, draw_trace, .instead_of = TD_TRAIT_OF(td_trace));
    TD_VIEW(b, td_projectile, draw_projectile);
    TD_VIEW(b, td_character, draw_casting);
    TD_VIEW(b, td_loot, draw_loot);
    TD_SYSTEM(b, TD_PHYSICS, playFlourishes, .side = TD_CLIENT);
    TD_SYSTEM(b, TD_PHYSICS, moveFlourishes, .side = TD_CLIENT);
}
