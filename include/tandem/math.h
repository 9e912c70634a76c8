// Vectors, rotations, functions and a sort that give the same bits on every platform. Use these in place of
// libm's sinf, expf and their kin, which do not; sqrtf, fabsf and floorf are exact everywhere.
// Metres and radians; y is up, forward is -z, right-handed.
#pragma once

#include "base.h"

#define TD_PI 3.14159265358979323846f

typedef struct td_vec3 {
    float x, y, z;
} td_vec3;

/// A rotation, of length 1.
typedef struct td_quat {
    float x, y, z, w;
} td_quat;

/// Sine and cosine, within 2e-7 for angles up to 100,000 radians.
TD_API float td_sin(float angle);
TD_API float td_cos(float angle);

/// The angle of the point (x, y) from the x axis, from -pi to pi. The origin gives 0.
TD_API float td_atan2(float y, float x);

/// The tangent, and the inverses of sine and cosine, which take a value outside -1 to 1 as the nearer of
/// those.
TD_API float td_tan(float angle);
TD_API float td_asin(float sine);
TD_API float td_acos(float cosine);

/// e to the power x, the natural logarithm, and a power, each within a float's last bit. Where there is no
/// answer they give 0, not NaN: for a NaN, the logarithm of a negative, or a negative to a fractional power.
TD_API float td_exp(float x);
TD_API float td_log(float x);
TD_API float td_pow(float base, float exponent);

/// Below 0 if `a` goes before `b`.
typedef int td_compare_fn(const void *a, const void *b);

/// As qsort, but equal items keep their order, where qsort's depends on the C library. It allocates nothing.
TD_API void td_sort(void *items, size_t count, size_t size, td_compare_fn *compare);

TD_INLINE float td_clamp(float value, float low, float high) {
    return value < low ? low : value > high ? high : value;
}

TD_INLINE td_vec3 td_v3(float x, float y, float z) {
    td_vec3 v = {x, y, z};
    return v;
}

TD_INLINE td_vec3 td_v3_add(td_vec3 a, td_vec3 b) {
    return td_v3(a.x + b.x, a.y + b.y, a.z + b.z);
}

TD_INLINE td_vec3 td_v3_sub(td_vec3 a, td_vec3 b) {
    return td_v3(a.x - b.x, a.y - b.y, a.z - b.z);
}

TD_INLINE td_vec3 td_v3_scale(td_vec3 v, float factor) {
    return td_v3(v.x * factor, v.y * factor, v.z * factor);
}

TD_INLINE float td_v3_dot(td_vec3 a, td_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

TD_INLINE td_vec3 td_v3_cross(td_vec3 a, td_vec3 b) {
    return td_v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

TD_INLINE float td_v3_length(td_vec3 v) {
    return __builtin_sqrtf(td_v3_dot(v, v));
}

TD_INLINE float td_v3_distance(td_vec3 a, td_vec3 b) {
    return td_v3_length(td_v3_sub(a, b));
}

/// `v` at length 1. The zero vector stays zero.
TD_INLINE td_vec3 td_v3_normalize(td_vec3 v) {
    float length = td_v3_length(v);
    return length > 0 ? td_v3(v.x / length, v.y / length, v.z / length) : v;
}

/// `a` at t = 0 and `b` at t = 1.
TD_INLINE td_vec3 td_v3_lerp(td_vec3 a, td_vec3 b, float t) {
    return td_v3_add(a, td_v3_scale(td_v3_sub(b, a), t));
}

TD_INLINE td_quat td_quat_identity(void) {
    td_quat q = {0, 0, 0, 1};
    return q;
}

/// The rotation that undoes `q`.
TD_INLINE td_quat td_quat_inverse(td_quat q) {
    td_quat inverse = {-q.x, -q.y, -q.z, q.w};
    return inverse;
}

/// A turn about `axis`, counter-clockwise as seen from its tip.
TD_API td_quat td_quat_from_axis(td_vec3 axis, float angle);

/// A turn about y. A yaw of 0 faces -z, and pi / 2 faces -x.
TD_API td_quat td_quat_from_yaw(float yaw);

/// The yaw that `q` faces.
TD_API float td_quat_yaw(td_quat q);

/// The rotation `b` followed by `a`.
TD_API td_quat td_quat_mul(td_quat a, td_quat b);

/// `q` at length 1. The zero quaternion gives the identity.
TD_API td_quat td_quat_normalize(td_quat q);

/// Blends from `a` to `b` by the shorter way round.
TD_API td_quat td_quat_lerp(td_quat a, td_quat b, float t);

/// Turns `q` about the world's y by up to `most` radians, toward facing along `direction`. One that faces
/// there already comes back bit for bit.
TD_API td_quat td_quat_turn_toward(td_quat q, td_vec3 direction, float most);

/// `v` turned by `q`.
TD_API td_vec3 td_quat_rotate(td_quat q, td_vec3 v);
