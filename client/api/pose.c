/* Poses in the forms that engines and renderers take, and the fit for a game's own shapes. */
#include "client/api/axes.h"
#include "client/api/sized.h"
#include "client/solver/fit.h"
#include "proto/thread_error.h"

#include <cglm/mat4.h>

#include <cglm/clipspace/persp_rh_no.h>
#include <cglm/clipspace/persp_rh_zo.h>
#include <string.h>

#define refuse(...) cs_fail(cs_thread_error(), CS_E_INVALID, __VA_ARGS__)

static int check_pose(const camsync_pose *pose, const void *result) {
    if (!pose || !result)
        return refuse("a pointer is NULL");
    if (!cs_axes_valid(pose->axes))
        return refuse("the pose's axes are %d, which is no CAMSYNC_AXES_ value", (int)pose->axes);
    if (!cs_in_space(pose->heading) || !cs_in_space(pose->tilt))
        return refuse("the pose's heading and tilt must be finite");
    return CS_OK;
}

static int check_lens(double fov, double aspect) {
    if (!(fov >= CS_FOV_MIN && fov <= CS_FOV_MAX))
        return refuse("the pose's fov is %g; it must be from 1 to 179", fov);
    if (!(aspect >= 0.01 && aspect <= 100))
        return refuse("the pose's aspect is %g; it must be from 0.01 to 100", aspect);
    return CS_OK;
}

/* A pose that a game has made by hand may have no `up`. Rounding is not a roll. */
static double roll_of(const camsync_pose *pose) {
    double up[3] = {pose->up[0], pose->up[1], pose->up[2]};
    cs_axes_direction_in(pose->axes, up);
    double roll =
        cs_is_zero(cs_vec_from(up)) ? 0 : cs_roll_of(pose->heading, pose->tilt, cs_vec_from(up));
    return fabs(roll) > 1e-9 ? roll : 0;
}

/* Blender turns about X, then Y, then Z, so a roll is not one of its angles. */
static cs_vec blender_euler(double heading, double tilt, double roll) {
    if (roll == 0)
        return (cs_vec){90 + tilt, 0, heading};
    cs_turn pitch = cs_turn_of(90 + tilt), r = cs_turn_of(roll);
    double y = asin(cs_clamp(pitch.sin * r.sin, -1, 1)) * CS_RADIAN;
    double x = cs_atan2(pitch.sin * r.cos, pitch.cos), z = cs_atan2(-pitch.cos * r.sin, r.cos);
    if (fabs(pitch.cos) + fabs(r.cos) < 1e-9) /* the first and last axes coincide */
        return (cs_vec){pitch.sin * 90, y, heading};
    return (cs_vec){x, y, cs_wrap_degrees(heading + z)};
}

int32_t camsync_pose_euler(const camsync_pose *pose, double *angles) {
    if (check_pose(pose, angles) != CS_OK)
        return CS_E_INVALID;
    double h = pose->heading, t = pose->tilt, r = roll_of(pose);
    const cs_vec by_axes[] = {
        [CAMSYNC_AXES_GLTF] = {t, h, 0 - r},    [CAMSYNC_AXES_GODOT] = {t, h, 0 - r},
        [CAMSYNC_AXES_UNITY] = {-t, -h, 0 - r}, [CAMSYNC_AXES_UNREAL] = {t, -h, r},
        [CAMSYNC_AXES_SOURCE] = {-t, h, r},     [CAMSYNC_AXES_BLENDER] = blender_euler(h, t, r)};
    cs_vec_store(by_axes[pose->axes], angles);
    return CS_OK;
}

double camsync_horizontal_fov(double vertical, double aspect) {
    return cs_fov_of(tan(vertical / (2 * CS_RADIAN)) * aspect);
}

double camsync_vertical_fov(double horizontal, double aspect) {
    return camsync_horizontal_fov(horizontal, 1 / aspect);
}

double camsync_pose_engine_fov(const camsync_pose *pose) {
    if (!pose)
        return NAN;
    if (pose->axes == CAMSYNC_AXES_UNREAL)
        return camsync_horizontal_fov(pose->fov, pose->aspect);
    return pose->axes == CAMSYNC_AXES_SOURCE ? camsync_horizontal_fov(pose->fov, 4.0 / 3)
                                             : pose->fov;
}

/* In the engine's axes. */
static cs_basis basis_of(const camsync_pose *pose) {
    cs_vec f = cs_vec_from(pose->forward), u = cs_vec_from(pose->up);
    cs_vec right = cs_cross(f, u);
    return (cs_basis){cs_scale(right, cs_axes_left_handed(pose->axes) ? -1 : 1), u, f};
}

int32_t camsync_pose_view(const camsync_pose *pose, float *matrix) {
    if (check_pose(pose, matrix) != CS_OK)
        return CS_E_INVALID;
    cs_basis basis = basis_of(pose);
    const cs_vec rows[3] = {basis.right, basis.up, cs_scale(basis.forward, -1)};
    for (int i = 0; i < 3; i++) {
        matrix[i] = (float)rows[i].x;
        matrix[4 + i] = (float)rows[i].y;
        matrix[8 + i] = (float)rows[i].z;
        matrix[12 + i] = (float)-cs_dot(rows[i], cs_vec_from(pose->position));
        matrix[4 * i + 3] = 0;
    }
    matrix[15] = 1;
    return CS_OK;
}

int32_t camsync_pose_projection(const camsync_pose *pose, double near_plane, double far_plane,
                                int32_t depth, float *matrix) {
    if (check_pose(pose, matrix) != CS_OK || check_lens(pose->fov, pose->aspect) != CS_OK)
        return CS_E_INVALID;
    if (!(near_plane >= 1e-9 && near_plane < far_plane && far_plane <= 1e12) ||
        (float)near_plane == (float)far_plane)
        return refuse("the planes are at %g and %g; they must have 0 < near < far <= 1e12",
                      near_plane, far_plane);
    float fov = (float)(pose->fov / CS_RADIAN), aspect = (float)pose->aspect;
    mat4 aligned;
    if (depth == CAMSYNC_DEPTH_MINUS_ONE_TO_ONE)
        glm_perspective_rh_no(fov, aspect, (float)near_plane, (float)far_plane, aligned);
    else if (depth == CAMSYNC_DEPTH_ZERO_TO_ONE)
        glm_perspective_rh_zo(fov, aspect, (float)near_plane, (float)far_plane, aligned);
    else
        return refuse("depth is %d, which is no CAMSYNC_DEPTH_ value", (int)depth);
    memcpy(matrix, aligned, sizeof aligned);
    return CS_OK;
}

int32_t camsync_pose_front(const camsync_pose *pose, const double *offset, double *position,
                           double *rotation) {
    if (check_pose(pose, position) != CS_OK || check_pose(pose, rotation) != CS_OK)
        return CS_E_INVALID;
    if (!offset || !cs_vec_in_space(cs_vec_from(offset)))
        return refuse("the offset must be three finite numbers");
    cs_basis basis = basis_of(pose);
    cs_vec at = cs_along(cs_vec_from(pose->position), basis.right, offset[0]);
    cs_vec_store(cs_along(cs_along(at, basis.up, offset[1]), basis.forward, offset[2]), position);
    memmove(rotation, pose->rotation, sizeof pose->rotation);
    return CS_OK;
}

/* The fit ---------------------------------------------------------------------------------------*/

typedef struct engine_shapes {
    const camsync_shape *shapes;
    int32_t axes;
} engine_shapes;

static cs_vec point_in(int32_t axes, const double theirs[3]) {
    double ours[3] = {theirs[0], theirs[1], theirs[2]};
    cs_axes_point_in(axes, ours);
    return cs_vec_from(ours);
}

static cs_shape shape_at(const void *source, uint32_t index) {
    const engine_shapes *from = source;
    const camsync_shape *shape = &from->shapes[index];
    cs_vec half = point_in(from->axes, shape->half);
    return (cs_shape){point_in(from->axes, shape->position),
                      {fabs(half.x), fabs(half.y), fabs(half.z)},
                      shape->radius / cs_axes_units(from->axes)};
}

static int check_shapes(const camsync_shape *shapes, uint32_t count) {
    if (count == 0)
        return refuse("a fit needs at least one shape");
    for (uint32_t i = 0; i < count; i++) {
        const camsync_shape *shape = &shapes[i];
        if (!cs_vec_in_space(cs_vec_from(shape->position)) ||
            !cs_vec_in_space(cs_vec_from(shape->half)) || !cs_in_space(shape->radius) ||
            shape->radius < 0)
            return refuse("shape %u must have finite numbers within 1e9, and a radius of 0 or more",
                          (unsigned)i);
    }
    return CS_OK;
}

static int check_range(cs_param_id id, double value) {
    const cs_param *param = cs_param_by_id(id);
    if (value >= param->min && value <= param->max)
        return CS_OK;
    return refuse("%s is %g; it must be from %g to %g", param->name, value, param->min, param->max);
}

static int read_area(const camsync_framing *framing, double aspect, cs_area *area) {
    if (framing->fit != CAMSYNC_FIT_MOVE && framing->fit != CAMSYNC_FIT_ZOOM)
        return refuse("fit must be CAMSYNC_FIT_MOVE or CAMSYNC_FIT_ZOOM");
    double frame = framing->frame == 0 ? 1 : framing->frame;
    const double margins[4] = {framing->margin_left, framing->margin_right, framing->margin_top,
                               framing->margin_bottom};
    for (int i = 0; i < 4; i++)
        if (check_range(CS_MARGIN_LEFT + i, margins[i]) != CS_OK)
            return CS_E_INVALID;
    *area = cs_area_of(aspect, frame, margins);
    return check_range(CS_FRAME, frame);
}

static cs_vec middle_of(const cs_shapes *shapes) {
    cs_vec middle = {0, 0, 0};
    for (uint32_t i = 0; i < shapes->count; i++)
        middle = cs_between(middle, shapes->at(shapes->source, i).centre, 1.0 / (i + 1));
    return middle;
}

int32_t camsync_fit(const camsync_framing *framing, const camsync_shape *shapes, uint32_t count,
                    camsync_pose *pose) {
    camsync_framing wanted;
    cs_area area;
    if (check_pose(pose, shapes) != CS_OK || check_shapes(shapes, count) != CS_OK ||
        CS_SIZED_READ(camsync_framing, &wanted, framing, cs_thread_error()) != CS_OK ||
        read_area(&wanted, pose->aspect, &area) != CS_OK)
        return CS_E_INVALID;
    bool zoom = wanted.fit == CAMSYNC_FIT_ZOOM;
    if (check_lens(zoom ? CS_FOV_MAX : pose->fov, pose->aspect) != CS_OK)
        return CS_E_INVALID;
    if (zoom && !cs_vec_in_space(cs_vec_from(pose->position)))
        return refuse("the pose's position must be finite");
    const camsync_pose given = *pose;
    cs_shapes all = {shape_at, &(engine_shapes){shapes, given.axes}, count, 0};
    cs_view view = {.pivot = middle_of(&all),
                    .azimuth = given.heading,
                    .elevation = -given.tilt,
                    .heading = given.heading,
                    .tilt = given.tilt,
                    .fov = given.fov};
    if (zoom) {
        cs_reach(&view, point_in(given.axes, given.position));
        view.heading = view.azimuth;
        view.tilt = -view.elevation;
        cs_lean lean = {0};
        cs_fit_zoom(&view, &all, &area, &lean, 0);
    } else {
        cs_fit_move(&view, &all, &area);
    }
    cs_view_pose(&view, given.aspect, pose);
    cs_axes_pose_out(given.axes, pose);
    pose->flags = given.flags;
    if (zoom)
        memcpy(pose->position, given.position, sizeof given.position);
    return CS_OK;
}
