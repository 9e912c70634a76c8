// Small sums on bounds, poses and forms.
#pragma once

#include "physics/rapier.h"

#include <math.h>
#include <string.h>
#include <tandem/transform.h>

static inline tdi_bounds tdi_join_bounds(tdi_bounds a, tdi_bounds b) {
    return (tdi_bounds){{fminf(a.min.x, b.min.x), fminf(a.min.y, b.min.y), fminf(a.min.z, b.min.z)},
                        {fmaxf(a.max.x, b.max.x), fmaxf(a.max.y, b.max.y), fmaxf(a.max.z, b.max.z)}};
}

static inline bool tdi_bounds_meet(tdi_bounds a, tdi_bounds b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

static inline tdi_bounds tdi_grow_bounds(tdi_bounds bounds, float margin) {
    td_vec3 all_round = {margin, margin, margin};
    return (tdi_bounds){td_v3_sub(bounds.min, all_round), td_v3_add(bounds.max, all_round)};
}

static inline tdi_bounds tdi_bounds_around(td_vec3 point, float margin) {
    return tdi_grow_bounds((tdi_bounds){point, point}, margin);
}

static inline float tdi_level_length(td_vec3 v) {
    return td_v3_length(td_v3(v.x, 0, v.z));
}

// No less than the way that a point goes, from one pose to another, if it is within `reach` of their origin.
static inline float tdi_stride_between(td_transform from, td_transform to, float reach) {
    td_quat a = from.rotation;
    td_quat b = to.rotation;
    float sign = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -1 : 1;
    td_vec3 axes = td_v3_sub(td_v3(a.x, a.y, a.z), td_v3_scale(td_v3(b.x, b.y, b.z), sign));
    float w = a.w - sign * b.w;
    return td_v3_distance(from.position, to.position) + 2 * reach * sqrtf(td_v3_dot(axes, axes) + w * w);
}

// Where a point that is given in a pose's own frame is.
static inline td_vec3 tdi_point_on(td_transform pose, td_vec3 offset) {
    return td_v3_add(pose.position, td_quat_rotate(pose.rotation, offset));
}

static inline bool tdi_is_upside_down(td_quat q) {
    return q.x * q.x + q.z * q.z > 0.5F;
}

// Where `point` goes if it is held by something that moves from one pose to another.
static inline td_vec3 tdi_carried_point(td_vec3 point, td_transform from, td_transform to) {
    td_vec3 held = td_quat_rotate(td_quat_inverse(from.rotation), td_v3_sub(point, from.position));
    return tdi_point_on(to, held);
}

static inline bool tdi_is_same_vector(td_vec3 a, td_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

// No less than the way from a cast form's centre to its surface. A ray has no form.
static inline float tdi_girth_of(const tdi_form *form) {
    return form ? td_v3_length(form->half) + form->half.x : 0;
}

// The points lie in the content, where they need not be aligned.
static inline td_vec3 tdi_form_point(const tdi_form *form, size_t number) {
    td_vec3 point;
    memcpy(&point, (const char *)form->points + number * sizeof point, sizeof point);
    return point;
}

static inline bool tdi_is_same_form(const tdi_form *a, const tdi_form *b) {
    return a->shape == b->shape && tdi_is_same_vector(a->half, b->half) && a->points == b->points &&
           a->point_count == b->point_count && a->triangles == b->triangles;
}
