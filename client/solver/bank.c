#include "client/solver/bank.h"

/* The orbit turns at no more than CATCH_UP plus GAIN times the subject's own rate. */
#define CATCH_UP 180.0 /* degrees a second */
#define GAIN 3.0

static cs_quat level(double heading) {
    return cs_quat_of((cs_angles){heading, 0, 0});
}

static cs_quat wanted(const cs_bank *bank, double share, bool follows_facing) {
    cs_angles subject = cs_angles_of(bank->attitude);
    cs_angles tipped = {subject.heading, share * subject.tilt, share * subject.roll};
    double heading = bank->facing + 180;
    if (!follows_facing)
        return cs_quat_times(cs_quat_of(tipped), level(heading - subject.heading));
    tipped.heading = heading + share * cs_turn_between(heading, subject.heading);
    return cs_quat_of(tipped);
}

static cs_quat shown(const cs_bank *bank, double share, bool follows_facing) {
    return cs_quat_times(cs_quat_about(bank->behind), wanted(bank, share, follows_facing));
}

void cs_bank_step(cs_bank *bank, cs_quat attitude, double facing, double share, bool follows_facing,
                  double dt) {
    cs_bank next = {true, attitude, facing, {0, 0, 0}};
    if (bank->started) {
        double most =
            CATCH_UP * dt + GAIN * cs_length(cs_rotation_between(bank->attitude, attitude));
        cs_vec gap = cs_rotation_between(wanted(&next, share, follows_facing),
                                         shown(bank, share, follows_facing));
        next.behind = cs_sub(gap, cs_within(gap, next.behind, most));
    }
    *bank = next;
}

cs_vec cs_bank_frame(const cs_bank *bank, double share, bool follows_facing) {
    return cs_rotation_between(level(bank->facing + 180), shown(bank, share, follows_facing));
}
