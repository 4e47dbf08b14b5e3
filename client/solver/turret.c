#include "client/solver/mount.h"

/* The pan is held to PAN_RATE plus PAN_GAIN times the subject's own sweep across the sky. A gain of
 * 2 is all that an exact aim needs within 60 degrees of level, however fast the subject is. */
#define PAN_RATE 150.0 /* degrees a second */
#define PAN_GAIN 2.0
#define A_CUT 25.0 /* degrees: a wider sweep in one step is a jump, and is not held back */

static double pan(const cs_head *head, cs_vec way, double dt) {
    double turn = cs_turn_between(head->heading, cs_atan2(-way.x, -way.z));
    if (!head->aimed)
        return turn;
    double sweep = 2 * CS_RADIAN * asin(cs_min(cs_length(cs_sub(way, head->way)) / 2, 1));
    if (sweep > A_CUT)
        return turn;
    double most = PAN_RATE * dt + PAN_GAIN * sweep;
    return cs_clamp(turn, -most, most);
}

void cs_head_step(cs_head *head, cs_vec way, double dt) {
    double length = cs_length(way);
    if (length < 1e-9) {
        head->aimed = false;
        return;
    }
    way = cs_scale(way, 1 / length);
    if (cs_level_length(way) > 1e-9)
        head->heading = cs_wrap_degrees(head->heading + pan(head, way, dt));
    cs_vec ahead = cs_basis_of(head->heading, 0).forward;
    head->tilt = cs_atan2(way.y, cs_max(cs_dot(way, ahead), 0));
    head->way = way;
    head->aimed = true;
}
