/* A camera on an arm from its pivot: the value that the steps of the solver hand on.
 *
 * The angles of the arm and the lens are measured in the view's own frame, which is the world's
 * unless the camera banks with its subject.
 */
#ifndef CS_VIEW_H
#define CS_VIEW_H

#include "camsync.h"
#include "client/solver/rotation.h"
#include "proto/params.h"
#include "proto/rail.h"

#define CS_FOV_MIN 1.0
#define CS_FOV_MAX 179.0
#define CS_USUAL_ASPECT (16.0 / 9)

/* Where a turret or a rail camera is mounted, before a fit or an obstacle moves it. */
typedef struct cs_mounting {
    bool mounted;
    cs_vec position;
    const cs_rail *rail; /* NULL for a turret */
    double rail_at;
} cs_mounting;

typedef struct cs_view {
    cs_vec pivot;
    double azimuth, elevation, distance; /* the arm, from the pivot to the camera */
    double heading, tilt, fov, roll;     /* the lens */
    double focus, aperture;
    cs_vec frame; /* a rotation vector, from the view's frame to the world's */
    cs_mounting mounting;
} cs_view;

/* What the crane adds to yaw, pitch and distance. */
typedef struct cs_swing {
    double yaw, pitch, distance;
} cs_swing;

static inline cs_vec cs_view_position(const cs_view *view) {
    cs_vec inward = cs_basis_of(view->azimuth, -view->elevation).forward;
    return cs_along(view->pivot, cs_rotate(view->frame, inward), -view->distance);
}

/* A direction in the world, as the view's frame has it. */
static inline cs_vec cs_in_frame(const cs_view *view, cs_vec way) {
    return cs_rotate(cs_scale(view->frame, -1), way);
}

cs_swing cs_crane(const cs_numbers *numbers, const cs_rig *rig, double time);
/* The arm and lens of an orbit, before trims. */
void cs_orbit(cs_view *view, const cs_numbers *numbers, double facing, cs_swing swing);
/* Swings the arm out to `position`. Angles that this leaves open stay as they are. */
void cs_reach(cs_view *view, cs_vec position);
void cs_shake(cs_view *view, const cs_numbers *numbers, const cs_rig *rig, double time);

/* The way round from one view's heading to another's that is nearest to `before`. */
double cs_mix_arc(const cs_view *from, const cs_view *to, double before);
/* Moves `view` by `weight` of the way to `to`, turning by `arc` over the whole way. */
void cs_mix(cs_view *view, const cs_view *to, double weight, double arc);

/* Fills all of `pose` but `time`, with no flags. Returns the roll. */
double cs_view_pose(const cs_view *view, double aspect, camsync_pose *pose);
bool cs_in_picture(const camsync_pose *pose, cs_vec point);

#endif
