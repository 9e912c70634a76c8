// Row S2: `pile COUNT` drops that many boxes, balls, capsules and cylinders into a pit, in a world and in a
// bare Rapier. The two take turns, and must end with the same bits. Prints the CPU time of each one's mean
// step, in milliseconds, and the world's memory.
//
// The bare contestant is the adapter's step with nothing around it: one call of Rapier's own step. Nothing is
// read back from it, and it reports no contacts.
#include "meters.h"
#include "physics/forms.h"
#include "require.h"

#include <math.h>
#include <string.h>
#include <tandem/tandem.h>

enum { LAYERS = 10, WALLS = 5, TURNS = 30, STEPS_A_TURN = 10 };

// Metres between neighbours as they start.
#define SPACING 1.5f

typedef struct contest {
    td_world *world;
    tdi_rapier *bare;
} contest;

static void list_parts(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
}

static void add_body(contest *c, td_transform at, td_collider_shape shape, td_vec3 size, bool is_dynamic) {
    td_entity entity = td_spawn(c->world);
    TD_PUT(c->world, entity, td_transform, at);
    TD_SET(c->world, entity, td_collider, .shape = shape, .size = size,
           .kind = is_dynamic ? TD_DYNAMIC : TD_FIXED);
    td_collider collider = TD_GET(c->world, entity, td_collider);
    tdi_rapier_edit(c->bare,
                    &(tdi_body_edit){.id = entity.index,
                                     .kind = TDI_EDIT_MAKE,
                                     .state = {.position = at.position, .rotation = at.rotation},
                                     .def = {.form = tdi_primitive_form(shape, size),
                                             .layers = {.own = 1},
                                             .kind = is_dynamic ? TDI_BODY_DYNAMIC : TDI_BODY_FIXED,
                                             .mass = collider.mass,
                                             .friction = collider.friction,
                                             .angular_damping = is_dynamic ? collider.angularDamping : 0,
                                             .gravity = td_gravity_on(c->world, entity)}});
}

static void fill_pit(contest *c, int count) {
    static const td_collider_shape shapes[] = {TD_COLLIDER_BOX, TD_COLLIDER_SPHERE, TD_COLLIDER_CAPSULE,
                                               TD_COLLIDER_CYLINDER};
    int side = (int)ceilf(sqrtf((float)count / LAYERS));
    float width = SPACING * (float)side, edge = width / 2 + 1;
    add_body(c, (td_transform){{0, -0.5f, 0}, td_quat_identity()}, TD_COLLIDER_BOX,
             td_v3(2 * edge, 1, 2 * edge), false);
    for (int wall = 1; wall < WALLS; wall++) {
        td_quat turn = td_quat_from_yaw((float)wall * TD_PI / 2);
        add_body(c, (td_transform){td_quat_rotate(turn, td_v3(0, 10, edge)), turn}, TD_COLLIDER_BOX,
                 td_v3(2 * edge, 20, 1), false);
    }
    for (int i = 0; i < count; i++) {
        int column = i % side, row = i / side % side, layer = i / side / side;
        td_vec3 place =
            td_v3_scale(td_v3((float)column + 0.5f, (float)layer + 1, (float)row + 0.5f), SPACING);
        td_vec3 axis = td_v3(td_random_between(c->world, -1, 1), 1, td_random_between(c->world, -1, 1));
        td_collider_shape shape = shapes[(int)td_random_between(c->world, 0, 3.999f)];
        add_body(c,
                 (td_transform){td_v3_sub(place, td_v3(width / 2, 0, width / 2)),
                                td_quat_from_axis(axis, td_random_between(c->world, -TD_PI, TD_PI))},
                 shape, shape == TD_COLLIDER_CAPSULE ? td_v3(0.6f, 1.4f, 0.6f) : td_v3(0.85f, 0.85f, 0.85f),
                 true);
    }
}

static double time_world(contest *c, int steps) {
    double start = cpu_ms();
    td_error error;
    for (int i = 0; i < steps; i++) {
        require(td_world_step(c->world, &error), &error);
    }
    return cpu_ms() - start;
}

static double time_bare(contest *c, int steps) {
    double start = cpu_ms();
    for (int i = 0; i < steps; i++) {
        tdi_rapier_step(c->bare);
    }
    return cpu_ms() - start;
}

static void require_same_poses(const contest *c) {
    TD_READ_EACH(c->world, it, TD_WITH(td_transform, at), TD_HAVING(td_collider)) {
        td_transform bare;
        require(tdi_rapier_pose(c->bare, it.entity.index, &bare) &&
                    memcmp((const char *)at, (const char *)&bare, sizeof bare) == 0,
                &(td_error){.message = "the world and bare Rapier have parted"});
    }
}

int main(int argc, char **argv) {
    int count = argc == 2 ? (int)strtol(argv[1], NULL, 10) : 0;
    require(count > 0, &(td_error){.message = "usage: pile COUNT"});
    td_error error;
    td_game *game = td_game_create(TD_GAME_DEF(list_parts), &error);
    require(game, &error);
    contest c = {td_world_create(TD_WORLD_DEF(.game = game), &error),
                 tdi_rapier_create(1.0f / TD_STEPS_PER_SECOND)};
    require(c.world, &error);
    fill_pit(&c, count);
    // The world makes its bodies in its first step, and bare Rapier has had them made already.
    time_world(&c, 1);
    time_bare(&c, 1);
    double tandem = 0, bare = 0;
    for (int turn = 0; turn < TURNS; turn++) {
        tandem += time_world(&c, STEPS_A_TURN);
        bare += time_bare(&c, STEPS_A_TURN);
    }
    require_same_poses(&c);
    tdi_rapier_destroy(c.bare);
    printf("{\"tandemMs\": %.3f, \"bareMs\": %.3f, \"mib\": %.2f}\n", tandem / (TURNS * STEPS_A_TURN),
           bare / (TURNS * STEPS_A_TURN), heap_mib());
    td_world_destroy(c.world);
    td_game_destroy(game);
}
