#include "client/demo/compare.h"

#include "client/demo/director.h"

static const double STALL = 2.5; /* frames */

/* NaN stays, so that it fails any bound. */
static double worse(double a, double b) {
    return a > b || isnan(a) ? a : b;
}

/* `pose` against a place `share` of the way from `before` to `after`. */
static void widen(cs_gap *gap, const camsync_pose *pose, const camsync_pose *before,
                  const camsync_pose *after, double share) {
    cs_vec position =
        cs_between(cs_vec_from(before->position), cs_vec_from(after->position), share);
    cs_vec forward = cs_between(cs_vec_from(before->forward), cs_vec_from(after->forward), share);
    double chord =
        cs_length(cs_sub(cs_scale(forward, 1 / cs_length(forward)), cs_vec_from(pose->forward)));
    gap->metres = worse(gap->metres, cs_length(cs_sub(position, cs_vec_from(pose->position))));
    gap->degrees = worse(gap->degrees, 2 * CS_RADIAN * asin(chord / 2));
    gap->degrees = worse(gap->degrees, fabs(cs_lerp(before->fov, after->fov, share) - pose->fov));
    gap->frames++;
}

cs_gap cs_gap_by_frame(const cs_demo_viewer *a, const cs_demo_viewer *b) {
    cs_gap gap = {0};
    for (size_t i = 0; i < cs_frame_count(a) && i < cs_frame_count(b); i++)
        widen(&gap, &cs_frames(a)[i], &cs_frames(b)[i], &cs_frames(b)[i], 0);
    return gap;
}

static bool cut_between(const cs_buffer *cues, double from, double to) {
    const double rounding = 1e-6;
    for (const cs_record *cue = cs_cues(cues); cue < cs_cues(cues) + cs_cue_count(cues); cue++)
        if (cue->kind != CS_MARK && !cue->blend_us && cs_cue_time(cue) >= from - rounding &&
            cs_cue_time(cue) <= to + rounding)
            return true;
    return false;
}

cs_gap cs_gap_by_time(const cs_demo_viewer *sparse, const cs_demo_viewer *dense,
                      const cs_buffer *cues, double from, double to) {
    cs_gap gap = {0};
    for (size_t i = 0; i < cs_frame_count(sparse); i++) {
        const camsync_pose *pose = &cs_frames(sparse)[i], *after = cs_frame_from(dense, pose->time);
        if (pose->time < from || pose->time >= to || after == cs_frames(dense) ||
            after->time < pose->time)
            continue;
        const camsync_pose *before = after - 1;
        double span = after->time - before->time;
        if (span <= STALL / dense->fps && !cut_between(cues, before->time, after->time))
            widen(&gap, pose, before, after, (pose->time - before->time) / span);
    }
    return gap;
}
