#include "client/solver/rotation.h"

cs_quat cs_quat_times(cs_quat a, cs_quat b) {
    return (cs_quat){cs_along(cs_along(cs_cross(a.v, b.v), a.v, b.w), b.v, a.w),
                     a.w * b.w - cs_dot(a.v, b.v)};
}

cs_quat cs_quat_of(cs_angles angles) {
    cs_turn h = cs_turn_of(angles.heading / 2), t = cs_turn_of(angles.tilt / 2);
    cs_quat level = {{h.cos * t.sin, h.sin * t.cos, -h.sin * t.sin}, h.cos * t.cos};
    if (angles.roll == 0)
        return level;
    cs_turn r = cs_turn_of(angles.roll / 2);
    return cs_quat_times(level, (cs_quat){{0, 0, -r.sin}, r.cos});
}

cs_vec cs_quat_rotate(cs_quat q, cs_vec v) {
    cs_vec twice = cs_scale(cs_cross(q.v, v), 2);
    return cs_add(cs_along(v, twice, q.w), cs_cross(q.v, twice));
}

double cs_roll_of(double heading, double tilt, cs_vec up) {
    cs_basis level = cs_basis_of(heading, tilt);
    return cs_atan2(cs_dot(up, level.right), cs_dot(up, level.up));
}

cs_angles cs_angles_of(cs_quat q) {
    cs_vec forward = cs_quat_rotate(q, (cs_vec){0, 0, -1});
    double level = cs_level_length(forward);
    double heading = level > 1e-12 ? cs_atan2(-forward.x, -forward.z) : 0;
    double tilt = cs_atan2(forward.y, level);
    return (cs_angles){heading, tilt,
                       cs_roll_of(heading, tilt, cs_quat_rotate(q, (cs_vec){0, 1, 0}))};
}

cs_quat cs_quat_about(cs_vec rotation) {
    double degrees = cs_length(rotation);
    cs_turn half = cs_turn_of(degrees / 2);
    return (cs_quat){cs_scale(rotation, degrees > 0 ? half.sin / degrees : 0), half.cos};
}

cs_vec cs_rotation_between(cs_quat from, cs_quat to) {
    cs_quat q = cs_quat_times(to, (cs_quat){cs_scale(from.v, -1), from.w});
    double sine = cs_length(q.v);
    if (sine < 1e-15)
        return (cs_vec){0, 0, 0};
    return cs_scale(q.v, copysign(2 * cs_atan2(sine, fabs(q.w)), q.w) / sine);
}

cs_vec cs_rotate(cs_vec rotation, cs_vec v) {
    return cs_is_zero(rotation) ? v : cs_quat_rotate(cs_quat_about(rotation), v);
}

cs_quat cs_quat_between(cs_quat from, cs_quat to, double share) {
    return cs_quat_times(cs_quat_about(cs_scale(cs_rotation_between(from, to), share)), from);
}
