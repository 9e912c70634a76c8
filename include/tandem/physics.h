// Colliders, rigid bodies and walkers. The traits are the whole interface: give an entity one and it has a
// body, and write its td_transform or td_velocity to move that body.
//
//     TD_ENTITY(s, .position = {0, 3, 0},
//               .collider = TD_COLLIDER(.shape = TD_COLLIDER_SPHERE, .kind = TD_DYNAMIC)) {
//         TD_USE(s, td_gravity, .scale = 0.5f);
//     }
#pragma once

#include "game.h"
#include "transform.h"
#include "world.h"

#define TD_MAX_DISTANCE 100000   ///< Metres from the origin, along each axis, within which bodies are kept.
#define TD_MAX_SPEED 400         ///< Metres or radians a second, along each axis.
#define TD_MIN_SIZE 0.001        ///< Metres along each side of a primitive, at least
#define TD_MAX_SIZE 10000        ///< and at most.
#define TD_MAX_WALKER_HEIGHT 100 ///< Metres.
#define TD_MAX_LAYERS 32         ///< In one scene, the two below included.
#define TD_MAX_LABEL 63          ///< Bytes.

#define TD_LAYER_DEFAULT "default"       ///< The layer of a collider or walker that names none.
#define TD_LAYER_CHARACTERS "characters" ///< The layer of the walkers that the characters plugin makes.
#define TD_ALL_LAYERS "all"              ///< In `collidesWith`, every layer. Nothing may be in it.

// A TD_LIST of layers that starts with all of them, so that an empty one can mean none.
#define TD_LAYER_LIST_(name) (TD_LIST_, td_string, name, TD_MAX_LAYERS, ({1, {TD_ALL_LAYERS}}), ())

/// Moves bodies and then walkers, in the `physics` phase, in the room and on clients.
TD_API const td_plugin td_physics_plugin;

/// The plugin's options. `gravity` is in metres a second squared, downward. A scene's `collidesWith` may name
/// the two layers above, those listed in `layers`, and any that something in that scene is in.
TD_TRAIT(td_physics_options, "physics", TD_F32(gravity, 20, TD_RANGE(0, 1000, 0.5)),
         TD_LIST(td_string, layers, TD_MAX_LAYERS));

/// A hull is the convex hull of the entity's model, and a mesh its very triangles. A mesh must be fixed.
TD_ENUM_TYPE(td_collider_shape, TD_CHOICE(TD_COLLIDER_BOX, "box"), TD_CHOICE(TD_COLLIDER_SPHERE, "sphere"),
             TD_CHOICE(TD_COLLIDER_CAPSULE, "capsule"), TD_CHOICE(TD_COLLIDER_CYLINDER, "cylinder"),
             TD_CHOICE(TD_COLLIDER_HULL, "hull"), TD_CHOICE(TD_COLLIDER_MESH, "mesh"));

/// A kinematic body goes where systems put its entity, and carries or shoves what it meets. A dynamic one
/// falls, bounces, and writes its entity's td_transform and td_velocity.
TD_ENUM_TYPE(td_collider_kind, TD_CHOICE(TD_FIXED, "fixed"), TD_CHOICE(TD_KINEMATIC, "kinematic"),
             TD_CHOICE(TD_DYNAMIC, "dynamic"));

/// A way in which a dynamic body can be kept from moving: along a world axis, or about one.
TD_ENUM_TYPE(td_lock, TD_CHOICE(TD_LOCK_X, "x"), TD_CHOICE(TD_LOCK_Y, "y"), TD_CHOICE(TD_LOCK_Z, "z"),
             TD_CHOICE(TD_LOCK_ROTATION_X, "rotationX"), TD_CHOICE(TD_LOCK_ROTATION_Y, "rotationY"),
             TD_CHOICE(TD_LOCK_ROTATION_Z, "rotationZ"));

// clang-format off
/// A primitive has the full `size`, centred on the entity. A round one takes its diameter from `size.x`; a
/// capsule or cylinder stands along y, `size.y` high. A `sensor` blocks nothing. `mass` is in kilograms. Two
/// bodies rub with the geometric mean of their `friction`, and bounce with the greater `restitution`. The
/// dampings are the rates, a second, at which a dynamic body loses its speed and its spin. Two bodies meet if
/// each one's `collidesWith` has the other's `layer` or TD_ALL_LAYERS, as it does by default. Contact events
/// carry the `label`. While it is not `enabled`, the entity has no body.
TD_TRAIT(td_collider, "collider",
         TD_ENUM(td_collider_shape, shape, TD_COLLIDER_BOX),
         TD_ENUM(td_collider_kind, kind, TD_FIXED),
         TD_VEC3(size, 1, 1, 1, TD_RANGE(TD_MIN_SIZE, TD_MAX_SIZE, 0.1)),
         TD_BOOL(sensor, false),
         TD_F32(mass, 1, TD_RANGE(0.001, 1000000, 0.5)),
         TD_F32(friction, 0.5f, TD_RANGE(0, 10, 0.05)),
         TD_F32(restitution, 0, TD_RANGE(0, 1, 0.05)),
         TD_F32(linearDamping, 0, TD_RANGE(0, 1000, 0.1)),
         TD_F32(angularDamping, 2, TD_RANGE(0, 1000, 0.1)),
         TD_LIST(td_lock, lockAxes, 6),
         TD_STRING(layer, TD_LAYER_DEFAULT),
         TD_LAYER_LIST_(collidesWith),
         TD_STRING(label, ""),
         TD_BOOL(enabled, true));

/// Makes the entity a walker: an upright capsule with its feet at the entity's position, which moves at its
/// td_velocity and falls. A `radius` or `height` of 0 is filled in from the entity's model, or else with 0.35
/// and 1.4. A `radius` above half the `height` is cut to that. It climbs steps of `stepHeight` and slopes of
/// `maxSlope` radians, and pushes dynamic bodies with up to `pushForce` newtons. Two walkers block each other
/// if both are `solid`. Layers and the label are as a collider's.
TD_TRAIT(td_body, "body",
         TD_F32(radius, 0, TD_RANGE(0, TD_MAX_WALKER_HEIGHT / 2.0, 0.05)),
         TD_F32(height, 0, TD_RANGE(0, TD_MAX_WALKER_HEIGHT, 0.1)),
         TD_F32(stepHeight, 0.6f, TD_RANGE(0, 50, 0.05)),
         TD_F32(maxSlope, 50 * TD_PI / 180, TD_RANGE(0, 1.5, 0.01)),
         TD_F32(pushForce, 600, TD_RANGE(0, 1000000, 50)),
         TD_BOOL(solid, false),
         TD_STRING(layer, TD_LAYER_DEFAULT),
         TD_LAYER_LIST_(collidesWith),
         TD_STRING(label, ""));

/// What a walker touched when its last move ended, as seen from its own up and facing. Whoever moves the
/// walker writes it, so on a client's walker it is that client's word.
TD_TRAIT(td_sensors, "sensors",
         TD_BOOL(ground, false, TD_CLIENT_WRITABLE),
         TD_BOOL(ceiling, false, TD_CLIENT_WRITABLE),
         TD_BOOL(wallLeft, false, TD_CLIENT_WRITABLE),
         TD_BOOL(wallRight, false, TD_CLIENT_WRITABLE),
         TD_BOOL(wallAhead, false, TD_CLIENT_WRITABLE));
// clang-format on

/// The behaviour that scales gravity for one dynamic body or walker. Below 0 it falls upward, and a walker
/// turns over to stand on the ceiling.
TD_TRAIT(td_gravity, "gravity", TD_F32(scale, 1, TD_RANGE(-100, 100, 0.1)));

/// Props for an entity node's `.collider` and `.body`.
#define TD_COLLIDER(...) TD_PROPS(td_collider, __VA_ARGS__)
#define TD_BODY(...) TD_PROPS(td_body, __VA_ARGS__)

/// The acceleration along y that gravity gives the entity's body: negative, unless it falls upward.
TD_API float td_gravity_on(td_world *world, td_entity entity);
