// The C face of Rapier. rapier/src/types.rs repeats these structs, field for field.
//
// Rapier trusts what it is given and aborts when memory runs out, so callers pass only finite values
// within the limits in physics/checks.h.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <tandem/transform.h>

typedef struct tdi_rapier tdi_rapier;

enum {
    TDI_SHAPE_BOX,
    TDI_SHAPE_SPHERE,
    TDI_SHAPE_CAPSULE,
    TDI_SHAPE_CYLINDER,
    TDI_SHAPE_HULL,
    TDI_SHAPE_MESH
};
enum { TDI_BODY_FIXED, TDI_BODY_KINEMATIC, TDI_BODY_DYNAMIC };

typedef struct tdi_form {
    uint32_t shape;
    // Half extents. A round shape's radius is x, and a capsule's y is half its straight part.
    td_vec3 half;
    // A hull's or a mesh's td_vec3s, and a mesh's three uint32_t for each triangle. Neither need be aligned.
    const void *points, *triangles;
    size_t point_count, triangle_count;
} tdi_form;

// Bits, one for each layer. Two bodies collide unless either shuns the other's own.
typedef struct tdi_layers {
    uint32_t own, shunned;
} tdi_layers;

// What a body is.
typedef struct tdi_body_def {
    tdi_form form;
    tdi_layers layers;
    uint32_t kind;
    // Bits of the caller's choosing. Queries select by them and report them.
    uint32_t role;
    uint32_t is_sensor;
    // Bits 0 to 2 lock movement along x, y and z; bits 3 to 5 lock turning about them.
    uint32_t locks;
    float mass, friction, restitution;
    float linear_damping, angular_damping;
    float gravity; // acceleration along y
} tdi_body_def;

// Where a body is and how it moves. The rotation has unit length.
typedef struct tdi_body_state {
    td_vec3 position;
    td_quat rotation;
    td_vec3 linear, angular;
} tdi_body_state;

typedef enum tdi_edit_kind {
    TDI_EDIT_MAKE,   // makes the body from `def` and `state`, in place of any with its id
    TDI_EDIT_REMOVE, // does nothing if there is no such body
    TDI_EDIT_PLACE,  // puts the body in `state` at once
    TDI_EDIT_MOVE,   // the same, but a kinematic body travels there over the next step
} tdi_edit_kind;

typedef struct tdi_body_edit {
    uint64_t id;
    uint32_t kind;
    tdi_body_state state;
    tdi_body_def def;
} tdi_body_edit;

typedef enum tdi_edit_outcome {
    TDI_UNCHANGED,
    TDI_CHANGED,
    TDI_REFUSED, // the points make no shape, so the id is left without a body
} tdi_edit_outcome;

typedef struct tdi_moved_body {
    uint64_t id;
    tdi_body_state state;
} tdi_moved_body;

// An upright capsule.
typedef struct tdi_capsule {
    td_vec3 centre;
    float radius;
    float half_straight;
} tdi_capsule;

// The plane that touches a body at its nearest point to a shape.
typedef struct tdi_plane {
    uint64_t id;
    uint32_t role;
    float gap;      // negative when they overlap
    td_vec3 normal; // out of the body
    td_vec3 point;
    td_vec3 velocity; // of the body at that point
    float spin;       // of the body, in radians a second about y
    td_vec3 centre;   // that it spins about
} tdi_plane;

typedef struct tdi_ray {
    td_vec3 origin;
    td_vec3 direction; // unit length
    float length;
} tdi_ray;

// A cast that starts inside a body hits it at distance 0. A tie goes to the id with the lower low half.
typedef struct tdi_ray_hit {
    uint64_t id;
    float distance;
    td_vec3 point, normal;
} tdi_ray_hit;

// Passes the bodies with a role in `roles` that would collide with `layers`, except the one `ignored`.
typedef struct tdi_sieve {
    uint64_t ignored;
    uint32_t roles;
    tdi_layers layers;
} tdi_sieve;

typedef struct tdi_bounds {
    td_vec3 min, max;
} tdi_bounds;

typedef struct tdi_summary {
    uint32_t role;
    tdi_layers layers;
    tdi_bounds bounds; // of where it is and, if it is kinematic, where it is bound
} tdi_summary;

typedef void tdi_visit_fn(void *context, uint64_t id, uint32_t role);

// Makes a world without bodies.
tdi_rapier *tdi_rapier_create(float step_seconds);

// Makes a world that steps to the same bits. The two share their hulls and meshes. NULL gives NULL.
tdi_rapier *tdi_rapier_copy(const tdi_rapier *rapier);

// About how many bytes that copy takes.
size_t tdi_rapier_weight(const tdi_rapier *rapier);

// Frees the world. NULL is allowed.
void tdi_rapier_destroy(tdi_rapier *rapier);

// Applies an edit, which queries see at once. One that changes nothing wakes nothing.
tdi_edit_outcome tdi_rapier_edit(tdi_rapier *rapier, const tdi_body_edit *edit);

// Advances one step. It costs nothing when every body sleeps and nothing was edited.
void tdi_rapier_step(tdi_rapier *rapier);

// Lists the dynamic bodies that were awake in the last step. The list is valid until the next one.
const tdi_moved_body *tdi_rapier_moved(tdi_rapier *rapier, size_t *count);

// Both are false if there is no such body.
bool tdi_rapier_summary(const tdi_rapier *rapier, uint64_t id, tdi_summary *summary);
bool tdi_rapier_pose(const tdi_rapier *rapier, uint64_t id, td_transform *pose);

// Finds the planes within `margin` of a capsule, one for each body or triangle, and returns how many it
// wrote. When more are near than fit, it keeps the nearest.
size_t tdi_rapier_planes(const tdi_rapier *rapier, const tdi_capsule *capsule, float margin,
                         const tdi_sieve *sieve, tdi_plane *planes, size_t capacity);

// Finds the plane of `first` that is nearest to `second`, which is no mesh, if it is within `margin`.
bool tdi_rapier_between(const tdi_rapier *rapier, uint64_t first, uint64_t second, float margin,
                        tdi_plane *plane);

// Visits each body that reaches into the bounds, and some that only come close.
void tdi_rapier_each_near(const tdi_rapier *rapier, const tdi_bounds *bounds, const tdi_sieve *sieve,
                          tdi_visit_fn *visit, void *context);

// Visits each body that overlaps a shape.
void tdi_rapier_each_overlap(const tdi_rapier *rapier, const tdi_form *form, const tdi_body_state *state,
                             const tdi_sieve *sieve, tdi_visit_fn *visit, void *context);

// Each finds a first hit: of a ray, or of a shape whose centre goes along one.
bool tdi_rapier_cast_ray(const tdi_rapier *rapier, const tdi_ray *ray, const tdi_sieve *sieve,
                         tdi_ray_hit *hit);
bool tdi_rapier_cast_shape(const tdi_rapier *rapier, const tdi_form *form, const td_quat *rotation,
                           const tdi_ray *way, const tdi_sieve *sieve, tdi_ray_hit *hit);
