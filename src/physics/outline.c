// Projecting a point onto each core in turn closes in on where they are nearest. Any two of those points
// bound the gap from above, and the space between the cores along any direction bounds it from below.
#include "physics/outline.h"

#include "physics/geometry.h"

enum { ROUNDS = 3 };

// Metres, and a share of a body's size and of its distance from the origin: some eight roundings of a float.
static const float LEAST_BLUR = 1e-3F, BLUR_SHARE = 1e-6F;

static tdi_bounds bounds_of_points(const tdi_form *form) {
    tdi_bounds bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < form->point_count; i++) {
        td_vec3 point = tdi_form_point(form, i);
        bounds = tdi_join_bounds(bounds, (tdi_bounds){point, point});
    }
    return bounds;
}

tdi_outline tdi_outline_of(const tdi_form *form) {
    tdi_outline outline = {.half = form->half,
                           .is_cylinder = form->shape == TDI_SHAPE_CYLINDER,
                           .is_exact = form->point_count == 0};
    if (form->shape == TDI_SHAPE_SPHERE || form->shape == TDI_SHAPE_CAPSULE) {
        outline.half = td_v3(0, form->shape == TDI_SHAPE_CAPSULE ? form->half.y : 0, 0);
        outline.rounding = form->half.x;
    } else if (!outline.is_exact) {
        tdi_bounds bounds = bounds_of_points(form);
        outline.half = td_v3_scale(td_v3_sub(bounds.max, bounds.min), 0.5F);
        outline.offset = td_v3_add(bounds.min, outline.half);
    }
    outline.reach = td_v3_length(outline.offset) + td_v3_length(outline.half);
    return outline;
}

TD_INLINE td_vec3 along_axes(const tdi_outline *outline, td_vec3 v) {
    return td_v3(td_v3_dot(v, outline->axes[0]), td_v3_dot(v, outline->axes[1]),
                 td_v3_dot(v, outline->axes[2]));
}

TD_INLINE td_vec3 from_axes(const tdi_outline *outline, td_vec3 v) {
    return td_v3_add(td_v3_add(td_v3_scale(outline->axes[0], v.x), td_v3_scale(outline->axes[1], v.y)),
                     td_v3_scale(outline->axes[2], v.z));
}

float tdi_place_outline(tdi_outline *outline, td_transform pose) {
    float stride = tdi_stride_between(outline->pose, pose, outline->reach);
    td_quat q = pose.rotation;
    float xx = q.x * q.x, yy = q.y * q.y, zz = q.z * q.z;
    outline->pose = pose;
    outline->axes[0] = td_v3(1 - 2 * (yy + zz), 2 * (q.x * q.y + q.z * q.w), 2 * (q.x * q.z - q.y * q.w));
    outline->axes[1] = td_v3(2 * (q.x * q.y - q.z * q.w), 1 - 2 * (xx + zz), 2 * (q.y * q.z + q.x * q.w));
    outline->axes[2] = td_v3(2 * (q.x * q.z + q.y * q.w), 2 * (q.y * q.z - q.x * q.w), 1 - 2 * (xx + yy));
    outline->centre = td_v3_add(pose.position, from_axes(outline, outline->offset));
    // A rotation that is not quite of length 1 stretches what it turns.
    float stretch = 4 * fabsf(xx + yy + zz + q.w * q.w - 1);
    float size = outline->reach + outline->rounding;
    outline->blur = LEAST_BLUR + BLUR_SHARE * (td_v3_length(pose.position) + size) + stretch * size;
    return stride;
}

TD_INLINE float held_to(float value, float limit) {
    value = value < limit ? value : limit;
    return value > -limit ? value : -limit;
}

TD_INLINE td_vec3 nearest_in_core(const tdi_outline *outline, td_vec3 point) {
    td_vec3 at = along_axes(outline, td_v3_sub(point, outline->centre));
    td_vec3 half = outline->half;
    if (outline->is_cylinder) {
        float out = tdi_level_length(at);
        float share = half.x / (out > half.x ? out : half.x);
        at = td_v3(at.x * share, held_to(at.y, half.y), at.z * share);
    } else {
        at = td_v3(held_to(at.x, half.x), held_to(at.y, half.y), held_to(at.z, half.z));
    }
    return td_v3_add(outline->centre, from_axes(outline, at));
}

// How far the core reaches from its centre along `way`, times the length of that.
TD_INLINE float extent_along(const tdi_outline *outline, td_vec3 way) {
    td_vec3 v = along_axes(outline, way);
    td_vec3 half = outline->half;
    float level =
        outline->is_cylinder ? half.x * tdi_level_length(v) : half.x * fabsf(v.x) + half.z * fabsf(v.z);
    return level + half.y * fabsf(v.y);
}

tdi_bounds tdi_bounds_of_outline(const tdi_outline *outline) {
    td_vec3 half = td_v3(extent_along(outline, td_v3(1, 0, 0)), extent_along(outline, td_v3(0, 1, 0)),
                         extent_along(outline, td_v3(0, 0, 1)));
    tdi_bounds core = {td_v3_sub(outline->centre, half), td_v3_add(outline->centre, half)};
    return tdi_grow_bounds(core, outline->rounding + outline->blur);
}

// The space between the cores along `way`, which leads from `a` to `b`.
TD_INLINE float space_along(const tdi_outline *a, const tdi_outline *b, td_vec3 way) {
    float length = td_v3_length(way);
    float space =
        td_v3_dot(td_v3_sub(b->centre, a->centre), way) - extent_along(a, way) - extent_along(b, way);
    return length > LEAST_BLUR ? space / length : -INFINITY;
}

float tdi_room_under(const tdi_outline *a, const tdi_outline *b, float limit, td_vec3 *near) {
    if (!a->is_exact || !b->is_exact) {
        return 0;
    }
    float furthest = limit + a->rounding + b->rounding - a->blur - b->blur;
    float room = 0;
    for (int round = 0; round < ROUNDS && room <= 0; round++) {
        td_vec3 in_a = nearest_in_core(a, *near);
        *near = nearest_in_core(b, in_a);
        room = furthest - td_v3_distance(in_a, *near);
    }
    // Depth buys no more, since Rapier's measure of it is not that of the cores.
    return room < limit ? room : limit;
}

float tdi_room_over(const tdi_outline *a, const tdi_outline *b, float limit, td_vec3 *near) {
    float nearest = limit + a->rounding + b->rounding + a->blur + b->blur;
    float room = 0;
    td_vec3 in_b = nearest_in_core(b, *near);
    for (int round = 0; round < ROUNDS && room <= 0; round++) {
        td_vec3 in_a = nearest_in_core(a, in_b);
        float out_of_a = space_along(a, b, td_v3_sub(in_b, in_a));
        in_b = nearest_in_core(b, in_a);
        float into_b = space_along(a, b, td_v3_sub(in_b, in_a));
        room = (out_of_a > into_b ? out_of_a : into_b) - nearest;
    }
    *near = in_b;
    return room;
}
