/* From a view to the pose that a game takes. */
#include "client/solver/view.h"

double cs_view_pose(const cs_view *view, double aspect, camsync_pose *pose) {
    cs_angles angles = {cs_wrap_degrees(view->heading), cs_wrap_degrees(view->tilt),
                        cs_wrap_degrees(view->roll)};
    if (!cs_is_zero(view->frame))
        angles = cs_angles_of(cs_quat_times(cs_quat_about(view->frame), cs_quat_of(angles)));
    cs_basis basis = cs_basis_of(angles.heading, angles.tilt);
    cs_turn roll = cs_turn_of(angles.roll);
    cs_quat rotation = cs_quat_of(angles);
    cs_vec_store(cs_view_position(view), pose->position);
    cs_vec_store(basis.forward, pose->forward);
    cs_vec_store(cs_along(cs_scale(basis.up, roll.cos), basis.right, roll.sin), pose->up);
    cs_vec_store(rotation.v, pose->rotation);
    pose->rotation[3] = rotation.w;
    cs_vec_store(view->pivot, pose->pivot);
    pose->heading = angles.heading;
    pose->tilt = angles.tilt;
    pose->fov = view->fov;
    pose->aspect = aspect;
    pose->flags = 0;
    pose->axes = CAMSYNC_AXES_GLTF;
    return angles.roll;
}

bool cs_in_picture(const camsync_pose *pose, cs_vec point) {
    const double slack = 1e-5; /* metres: a point fitted to the very edge is in */
    cs_vec way = cs_sub(point, cs_vec_from(pose->position));
    cs_vec forward = cs_vec_from(pose->forward), up = cs_vec_from(pose->up);
    double depth = cs_dot(way, forward);
    double above = cs_dot(way, up);
    cs_vec aside = cs_along(cs_along(way, forward, -depth), up, -above);
    double off = cs_max(fabs(above), cs_length(aside) / pose->aspect);
    return off - slack <= depth * cs_lens_of(pose->fov);
}
