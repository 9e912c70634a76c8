// Only +, -, *, / and square roots are used, which IEEE 754 rounds alike everywhere. The series are summed in
// doubles, so that their error vanishes when the result is rounded to a float.
#include <tandem/math.h>

#include <math.h>

static const double pi = 3.14159265358979323846;
static const double log_of_2 = 0.69314718055994530942;

// sin(2 pi turns)
static double sine_of_turns(double turns) {
    turns -= floor(turns + 0.5);
    turns = turns > 0.25 ? 0.5 - turns : turns < -0.25 ? -0.5 - turns : turns;
    double x = turns * 2 * pi;
    // The ratio of each term to the one before it, last term first.
    static const double ratios[] = {1.0 / (14 * 15), 1.0 / (12 * 13), 1.0 / (10 * 11), 1.0 / (8 * 9),
                                    1.0 / (6 * 7),   1.0 / (4 * 5),   1.0 / (2 * 3)};
    double sum = 1;
    for (size_t i = 0; i < sizeof ratios / sizeof *ratios; i++) {
        sum = 1 - sum * (x * x * ratios[i]);
    }
    return x * sum;
}

float td_sin(float angle) {
    return (float)sine_of_turns(angle / (2 * pi));
}

float td_cos(float angle) {
    return (float)sine_of_turns(angle / (2 * pi) + 0.25);
}

// For a slope from 0 to 1. Halving the angle twice brings it below 0.2, where the series is short.
static double arctangent(double slope) {
    for (int i = 0; i < 2; i++) {
        slope /= 1 + sqrt(1 + slope * slope);
    }
    double sum = 0;
    for (int n = 13; n > 0; n -= 2) {
        sum = 1.0 / n - sum * slope * slope;
    }
    return 4 * slope * sum;
}

float td_atan2(float y, float x) {
    double rise = fabsf(y);
    double run = fabsf(x);
    if (rise == 0 && run == 0) {
        return 0;
    }
    double angle = rise > run ? pi / 2 - arctangent(run / rise) : arctangent(rise / run);
    angle = x < 0 ? pi - angle : angle;
    return (float)(y < 0 ? -angle : angle);
}

float td_tan(float angle) {
    return (float)(sine_of_turns(angle / (2 * pi)) / sine_of_turns(angle / (2 * pi) + 0.25));
}

// The other side of a right triangle whose hypotenuse is 1.
static float other_side(double side) {
    return (float)sqrt((1 - side) * (1 + side));
}

float td_asin(float sine) {
    sine = td_clamp(sine, -1, 1);
    return td_atan2(sine, other_side(sine));
}

float td_acos(float cosine) {
    cosine = td_clamp(cosine, -1, 1);
    return td_atan2(other_side(cosine), cosine);
}

// A whole number of doublings is exact, and leaves less than half of one for the series.
static double exponential(double x) {
    if (isnan(x)) {
        return 0;
    }
    x = fmin(fmax(x, -200), 200); // Far past what a float holds.
    double doublings = floor(x / log_of_2 + 0.5);
    x -= doublings * log_of_2;
    double sum = 1;
    for (int n = 12; n > 0; n--) {
        sum = 1 + sum * x / n;
    }
    return ldexp(sum, (int)doublings);
}

// Of a number that is not negative. Twice the inverse hyperbolic tangent of (m - 1) / (m + 1) is that of m.
static double logarithm(double x) {
    if (x == 0 || isinf(x)) {
        return x == 0 ? -INFINITY : INFINITY;
    }
    int doublings;
    (void)frexp(x * sqrt(2), &doublings);
    double m = ldexp(x, 1 - doublings); // From the root of a half to the root of 2.
    double ratio = (m - 1) / (m + 1);
    double sum = 0;
    for (int n = 19; n > 0; n -= 2) {
        sum = 1.0 / n + sum * ratio * ratio;
    }
    return 2 * ratio * sum + (doublings - 1) * log_of_2;
}

float td_exp(float x) {
    return (float)exponential(x);
}

float td_log(float x) {
    return x >= 0 ? (float)logarithm(x) : 0;
}

float td_pow(float base, float exponent) {
    if (isnan(base) || isnan(exponent) || (base < 0 && exponent != floorf(exponent))) {
        return 0;
    }
    double size = exponent == 0 || fabsf(base) == 1 ? 1 : exponential(exponent * logarithm(fabsf(base)));
    return (float)(base < 0 && fabsf(fmodf(exponent, 2)) == 1 ? -size : size);
}

td_quat td_quat_from_axis(td_vec3 axis, float angle) {
    td_vec3 v = td_v3_scale(td_v3_normalize(axis), td_sin(angle / 2));
    return (td_quat){v.x, v.y, v.z, td_cos(angle / 2)};
}

td_quat td_quat_from_yaw(float yaw) {
    return (td_quat){0, td_sin(yaw / 2), 0, td_cos(yaw / 2)};
}

float td_quat_yaw(td_quat q) {
    td_vec3 forward = td_quat_rotate(q, td_v3(0, 0, -1));
    return td_atan2(-forward.x, -forward.z);
}

td_quat td_quat_mul(td_quat a, td_quat b) {
    return (td_quat){
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
        a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
        a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
    };
}

static float quat_dot(td_quat a, td_quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

td_quat td_quat_normalize(td_quat q) {
    float length = sqrtf(quat_dot(q, q));
    return length > 0 ? (td_quat){q.x / length, q.y / length, q.z / length, q.w / length}
                      : td_quat_identity();
}

td_quat td_quat_lerp(td_quat a, td_quat b, float t) {
    float s = 1 - t;
    t = quat_dot(a, b) < 0 ? -t : t;
    return td_quat_normalize(
        (td_quat){a.x * s + b.x * t, a.y * s + b.y * t, a.z * s + b.z * t, a.w * s + b.w * t});
}

td_vec3 td_quat_rotate(td_quat q, td_vec3 v) {
    td_vec3 axis = td_v3(q.x, q.y, q.z);
    td_vec3 twice = td_v3_scale(td_v3_cross(axis, v), 2);
    return td_v3_add(td_v3_add(v, td_v3_scale(twice, q.w)), td_v3_cross(axis, twice));
}

td_quat td_quat_turn_toward(td_quat q, td_vec3 direction, float most) {
    // Radians. A smaller turn is rounding, and would change a transform on every step.
    const float smallest = 1e-4f;
    direction.y = 0;
    td_vec3 ahead = td_quat_rotate(q, td_v3(0, 0, -1));
    float angle = td_atan2(td_v3_cross(ahead, direction).y, td_v3_dot(ahead, direction));
    if (__builtin_fabsf(angle) < smallest) {
        return q;
    }
    return td_quat_normalize(td_quat_mul(td_quat_from_yaw(td_clamp(angle, -most, most)), q));
}
