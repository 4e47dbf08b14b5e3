#include "client/following/program.h"

#include <assert.h>
#include <string.h>

#define INSIDE_HEAD 0.5 /* metres from a first person's eye within which its model is hidden */

/* Who a view is of. */
typedef struct subject_list {
    bool lost, first_person;
    cs_vec origin; /* known to be free */
    uint32_t count, spared_count;
    cs_vec bones[CS_MEMBERS_MAX];
    uint64_t spared[CS_MEMBERS_MAX + 1];
} subject_list;

/* A mix of views. */
typedef struct mixture {
    cs_view view;
    bool mixed;
    double avoid;
    bool is_clear;     /* every side keeps out of walls, as a first person does by itself */
    bool lost;         /* of the newest side */
    bool first_person; /* any side is, and the next two are the newest such */
    uint64_t eye_id;
    cs_vec eye;
    subject_list leading; /* of the side with the larger share */
} mixture;

/* One solve. With no timing it is as of the followers' last step, and casts nothing. */
typedef struct solving {
    const cs_timing *timing;
    const cs_scene *scene;
    double aspect;
} solving;

static void list_subject(const cs_subject *subject, const cs_setup *setup, subject_list *list) {
    list->lost = subject->lost;
    list->first_person = cs_rig_is_first_person(subject, setup->rig);
    list->origin = cs_rig_clearance(subject, setup, NULL).origin;
    list->spared_count = subject->shown_count;
    memcpy(list->spared, subject->shown, subject->shown_count * sizeof *list->spared);
    list->count = 0;
    for (uint32_t i = 0; i < subject->count; i++)
        if (subject->members[i].present)
            list->bones[list->count++] = subject->members[i].tracker.last.bone;
    /* A first person cannot see itself, and a camera with no target is of what it looks at. */
    if (subject->look_at.seen && (list->count == 0 || list->first_person) && !subject->lost) {
        list->first_person = false;
        list->bones[0] = subject->look_at.last.bone;
        list->count = 1;
    }
}

static void solve_layer(const solving *s, const cs_program_layer *camera, uint32_t index,
                        mixture *m) {
    cs_setup setup = cs_layer_setup(camera->shot, index);
    cs_memory copy;
    const cs_memory *memory =
        s->timing ? cs_follower_memory_now(camera->follower, s->timing, camera->shot, index, &copy)
                  : cs_follower_memory(camera->follower, index);
    const cs_subject *subject = &memory->subject;
    cs_rig_view(memory, &setup, s->scene, true, s->aspect, &m->view);
    list_subject(subject, &setup, &m->leading);
    m->mixed = false;
    m->avoid = setup.numbers->avoid;
    m->lost = subject->lost;
    m->first_person = cs_rig_is_first_person(subject, setup.rig);
    m->eye_id = m->first_person ? cs_subject_lead(subject)->last.id : 0;
    m->eye = m->view.pivot;
    m->is_clear = m->avoid > 0 || m->first_person;
}

static void mix_in(mixture *m, const mixture *over, double weight, double arc) {
    cs_mix(&m->view, &over->view, weight, arc);
    m->avoid = cs_lerp(m->avoid, over->avoid, weight);
    m->mixed = true;
    m->is_clear &= over->is_clear;
    m->lost = over->lost;
    if (weight >= 0.5)
        m->leading = over->leading;
    if (over->first_person && (!m->first_person || weight >= 0.5)) {
        m->first_person = true;
        m->eye_id = over->eye_id;
        m->eye = over->eye;
    }
}

static void solve_camera(const solving *s, const cs_program_layer *camera, mixture *m) {
    solve_layer(s, camera, 0, m);
    for (uint32_t i = 1; i < cs_follower_layers(camera->follower); i++) {
        mixture over;
        solve_layer(s, camera, i, &over);
        mix_in(m, &over, camera->shot->layers[i].weight,
               cs_mix_arc(&m->view, &over.view, cs_follower_arc(camera->follower, i)));
    }
}

static double arc_so_far(const cs_program *program, const cs_program_layer *to) {
    for (uint32_t i = 0; i < program->count; i++) {
        const struct cs_program_arc *arc = &program->arcs[i];
        if (arc->from == to[-1].follower && arc->to == to->follower && arc->weight <= to->weight)
            return arc->arc;
    }
    return to->drift;
}

/* Returns the way round that each blend takes. */
static cs_program solve_cameras(const solving *s, const cs_program *program,
                                const cs_program_layer *layers, uint32_t count, mixture *m) {
    cs_program taken = {.count = count - 1};
    solve_camera(s, layers, m);
    for (uint32_t i = 1; i < count; i++) {
        mixture over;
        solve_camera(s, &layers[i], &over);
        double arc = cs_mix_arc(&m->view, &over.view, arc_so_far(program, &layers[i]));
        mix_in(m, &over, layers[i].weight, arc);
        taken.arcs[i - 1] = (struct cs_program_arc){layers[i - 1].follower, layers[i].follower,
                                                    layers[i].weight, arc};
    }
    return taken;
}

static bool all_followed(const cs_program_layer *layers, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t followed = cs_follower_layers(layers[i].follower);
        if (followed == 0 || followed > layers[i].shot->layer_count)
            return false;
    }
    return count > 0;
}

void cs_program_step(cs_program *program, const cs_program_layer *layers, uint32_t count) {
    mixture m;
    if (count > 1 && all_followed(layers, count))
        *program = solve_cameras(&(solving){.aspect = CS_USUAL_ASPECT}, program, layers, count, &m);
    else
        program->count = 0;
}

static void default_pose(double aspect, camsync_pose_ex *pose) {
    cs_numbers numbers = {.yaw = cs_param_by_id(CS_YAW)->initial,
                          .pitch = cs_param_by_id(CS_PITCH)->initial,
                          .distance = cs_param_by_id(CS_DISTANCE)->initial,
                          .fov = cs_param_by_id(CS_FOV)->initial};
    cs_view view = {0};
    cs_orbit(&view, &numbers, 0, (cs_swing){0, 0, 0});
    cs_view_pose(&view, aspect, &pose->pose);
    pose->focus = view.distance;
}

/* Each side of a blend is clear of walls, but the way between them may not be. Players are left
 * out: the pivot passes through the ones that the blend is between. */
static void avoid_walls(const cs_scene *scene, mixture *m) {
    cs_clearance clearance = {{.scene = scene}, m->leading.origin, m->avoid, false};
    cs_vec position = cs_view_position(&m->view);
    if (cs_sweep_walls(scene, clearance.origin, position, clearance.radius * 0.99) < 1)
        cs_pull_at_once(&clearance, &m->view);
}

/* With no subject, the shot is of its pivot. */
static void judge(const subject_list *list, const cs_scene *scene, camsync_pose_ex *pose) {
    cs_obstacles obstacles = {scene, true, list->spared, list->spared_count};
    cs_vec camera = cs_vec_from(pose->pose.position), pivot = cs_vec_from(pose->pose.pivot);
    const cs_vec *points = list->count > 0 ? list->bones : &pivot;
    uint32_t count = list->count > 0 ? list->count : !list->lost, seen = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!list->first_person && !cs_in_picture(&pose->pose, points[i]))
            pose->pose.flags |= CAMSYNC_POSE_OUT_OF_PICTURE;
        else if (!list->first_person && !cs_in_sight(&obstacles, points[i], camera))
            pose->pose.flags |= CAMSYNC_POSE_BLOCKED;
        else
            seen++;
    }
    if (count > 0 && seen == count)
        pose->pose.flags |= CAMSYNC_POSE_VISIBLE;
    pose->members = list->count;
    pose->seen = list->count > 0 ? seen : 0;
}

void cs_program_solve(const cs_program *program, const cs_timing *timing,
                      const cs_program_layer *layers, uint32_t count, double aspect,
                      camsync_pose_ex *pose) {
    assert(count <= CS_LAYERS_MAX);
    if (!all_followed(layers, count)) {
        default_pose(aspect, pose);
        return;
    }
    double now = cs_timing_now(timing);
    cs_players_scene scene = cs_timing_scene(timing, now, now);
    mixture m;
    solve_cameras(&(solving){timing, &scene.scene, aspect}, program, layers, count, &m);
    if (m.mixed && m.is_clear && m.avoid > 0)
        avoid_walls(&scene.scene, &m);
    pose->roll = cs_view_pose(&m.view, aspect, &pose->pose);
    pose->focus = m.view.focus;
    pose->aperture = m.view.aperture;
    judge(&m.leading, &scene.scene, pose);
    if (m.lost)
        pose->pose.flags |= CAMSYNC_POSE_LOST;
    if (m.first_person && cs_distance(m.eye, cs_vec_from(pose->pose.position)) < INSIDE_HEAD) {
        pose->pose.flags |= CAMSYNC_POSE_HIDE;
        pose->hide = m.eye_id;
    }
}
