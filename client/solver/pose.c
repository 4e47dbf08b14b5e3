/* From a view to the pose that a game takes. */
#include "client/solver/view.h"

void cs_view_pose(const cs_view *view, double aspect, camsync_pose *pose) {
    double heading = cs_wrap(view->heading), tilt = cs_wrap(view->tilt);
    cs_turn h = cs_acute_turn(heading / 2), t = cs_acute_turn(tilt / 2);
    cs_basis basis = cs_basis_from(cs_turn_twice(h), cs_turn_twice(t));
    bool along_arm = view->heading == view->azimuth && view->tilt == -view->elevation;
    cs_vec_store(along_arm ? cs_along(view->pivot, basis.forward, -view->distance)
                           : cs_view_position(view),
                 pose->position);
    cs_vec_store(basis.forward, pose->forward);
    cs_vec_store(basis.up, pose->up);
    cs_vec_store((cs_vec){h.cos * t.sin, h.sin * t.cos, -h.sin * t.sin}, pose->rotation);
    pose->rotation[3] = h.cos * t.cos;
    cs_vec_store(view->pivot, pose->pivot);
    pose->heading = heading;
    pose->tilt = tilt;
    pose->fov = view->fov;
    pose->aspect = aspect;
    pose->flags = 0;
    pose->axes = CAMSYNC_AXES_GLTF;
}

bool cs_in_picture(const camsync_pose *pose, cs_vec point) {
    const double slack = 1e-5; /* metres: a point fitted to the very edge is in */
    cs_vec way = cs_sub(point, cs_vec_from(pose->position));
    cs_vec forward = cs_vec_from(pose->forward), up = cs_vec_from(pose->up);
    double depth = cs_dot(way, forward);
    /* An angle is less than its tangent, so this cone is within the picture. Most frames end here.
     */
    double cone = pose->fov * (0.5 / CS_RADIAN) * cs_min(pose->aspect, 1);
    if (depth > 0 && cs_dot(way, way) <= depth * depth * (1 + cone * cone))
        return true;
    double above = cs_dot(way, up);
    cs_vec aside = cs_along(cs_along(way, forward, -depth), up, -above);
    double off = cs_max(fabs(above), cs_length(aside) / pose->aspect);
    return off - slack <= depth * cs_lens_of(pose->fov);
}
