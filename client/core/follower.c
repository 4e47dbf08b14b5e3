/* A camera's memory, layer by layer, and the solving and mixing of its shots. */
#include "client/core/scene.h"
#include "client/solver/rig.h"

#include <stdlib.h>
#include <string.h>

/* The memory of one layer of the shot. */
typedef struct track {
    int64_t start_us;
    double arc; /* the way round from the layers beneath */
    cs_maybe_id target;
    cs_bone bone;
    cs_ids group;
    cs_memory memory;
} track;

struct cs_follower {
    uint32_t count;
    double time; /* of the last step */
    cs_pace pace;
    bool found, told_lost; /* the newest layer's target has been present; has gone since */
    track *tracks[CS_LAYERS_MAX];
    track store[CS_LAYERS_MAX + 1];
};

cs_follower *cs_follower_create(void) {
    return calloc(1, sizeof(cs_follower));
}

void cs_follower_destroy(cs_follower *follower) {
    free(follower);
}

void cs_follower_reset(cs_follower *follower) {
    follower->count = 0;
}

static cs_setup setup_of(const cs_shot *shot, uint32_t layer) {
    return (cs_setup){shot->layers[layer].rig, &shot->now, shot->layers[layer].rail, shot->time};
}

/* Matching memory to layers ---------------------------------------------------------------------*/

/* A lone target is the same subject with another bone: if it is absent, the shot still holds. */
static bool same_subject(const track *t, const cs_rig *rig) {
    if (t->group.count != rig->group.count)
        return false;
    if (rig->group.count == 0)
        return t->target.count == rig->target.count && t->target.id[0] == rig->target.id[0];
    return t->bone == (cs_bone)rig->bone &&
           memcmp(t->group.id, rig->group.id, rig->group.count * sizeof rig->group.id[0]) == 0;
}

static bool same_layer(const track *t, const cs_shot_layer *layer) {
    return t->start_us == layer->start_us && t->bone == (cs_bone)layer->rig->bone &&
           same_subject(t, layer->rig);
}

static bool in_step(const cs_follower *follower, const cs_shot *shot) {
    if (follower->count != shot->layer_count)
        return false;
    for (uint32_t i = 0; i < shot->layer_count; i++)
        if (!same_layer(follower->tracks[i], &shot->layers[i]))
            return false;
    return true;
}

static bool listed(track *const *tracks, uint32_t count, const track *t) {
    for (uint32_t i = 0; i < count; i++)
        if (tracks[i] == t)
            return true;
    return false;
}

/* A track that no layer has taken, and if there is one, that none had before. */
static track *free_track(cs_follower *follower, track *const *taken) {
    track *found = follower->store;
    for (track *t = follower->store; t <= &follower->store[CS_LAYERS_MAX]; t++) {
        if (listed(taken, CS_LAYERS_MAX, t))
            continue;
        if (!listed(follower->tracks, follower->count, t))
            return t;
        found = t;
    }
    return found;
}

/* The share of this frame that has passed since the layer began; 0 in a follower's first frame. */
static double share_since(const cs_follower *follower, const cs_shot *shot, uint32_t layer) {
    double frame = shot->time - follower->time;
    if (follower->count == 0 || frame <= 0)
        return 0;
    return cs_clamp((shot->time - (double)shot->layers[layer].start_us / 1e6) / frame, 0, 1);
}

/* Gives a new layer its memory, and returns the share of the frame that it has to follow. */
static double begin(const cs_follower *follower, const cs_players *players, const cs_shot *shot,
                    uint32_t layer, track *t) {
    cs_setup setup = setup_of(shot, layer);
    uint32_t heir = follower->count;
    while (heir > 0 && !same_subject(follower->tracks[heir - 1], setup.rig))
        heir--;
    double share = heir > 0 ? 1 : share_since(follower, shot, layer);
    if (heir == 0)
        cs_rig_start(&t->memory, &setup, players, share);
    else if (t != follower->tracks[heir - 1])
        t->memory = follower->tracks[heir - 1]->memory;
    t->start_us = shot->layers[layer].start_us;
    t->arc = 0;
    t->target = setup.rig->target;
    t->bone = (cs_bone)setup.rig->bone;
    t->group = setup.rig->group;
    return share;
}

static void rematch(cs_follower *follower, const cs_players *players, const cs_shot *shot,
                    double *shares) {
    track *tracks[CS_LAYERS_MAX] = {NULL};
    const cs_rig *newest = shot->layers[shot->layer_count - 1].rig;
    if (follower->count > 0 && !same_subject(follower->tracks[follower->count - 1], newest))
        follower->found = follower->told_lost = false;
    for (uint32_t i = 0; i < shot->layer_count; i++)
        for (uint32_t k = 0; k < follower->count && !tracks[i]; k++)
            if (same_layer(follower->tracks[k], &shot->layers[i]) &&
                !listed(tracks, i, follower->tracks[k]))
                tracks[i] = follower->tracks[k];
    for (uint32_t i = 0; i < shot->layer_count; i++) {
        shares[i] = 1;
        if (!tracks[i]) {
            tracks[i] = free_track(follower, tracks);
            shares[i] = begin(follower, players, shot, i, tracks[i]);
        }
    }
    memcpy(follower->tracks, tracks, sizeof tracks);
    follower->count = shot->layer_count;
}

/* Following -------------------------------------------------------------------------------------*/

static void layer_view(const cs_follower *follower, const cs_players *players, const cs_shot *shot,
                       uint32_t layer, double aspect, cs_view *view) {
    cs_setup setup = setup_of(shot, layer);
    cs_rig_view(&follower->tracks[layer]->memory, &setup, players, aspect, view);
}

/* Keeps each blend going the same way round when its sides come to be half a turn apart. */
static void keep_arcs(cs_follower *follower, const cs_players *players, const cs_shot *shot) {
    cs_view mixed, view;
    layer_view(follower, players, shot, 0, CS_USUAL_ASPECT, &mixed);
    for (uint32_t i = 1; i < shot->layer_count; i++) {
        track *t = follower->tracks[i];
        layer_view(follower, players, shot, i, CS_USUAL_ASPECT, &view);
        t->arc = cs_mix_arc(&mixed, &view, t->arc);
        cs_mix(&mixed, &view, shot->layers[i].weight, t->arc);
    }
}

static cs_subject_change report(cs_follower *follower, uint64_t *player) {
    const track *t = follower->tracks[follower->count - 1];
    bool lost = t->memory.subject.lost;
    follower->found |= !lost;
    if (!follower->found || lost == follower->told_lost)
        return CS_SUBJECT_SAME;
    follower->told_lost = lost;
    *player = t->group.count > 0 ? t->group.id[0] : t->target.id[0];
    return lost ? CS_SUBJECT_LOST : CS_SUBJECT_FOUND;
}

cs_subject_change cs_follower_step(cs_follower *follower, const cs_stage *stage,
                                   const cs_shot *shot, cs_frame_time dt, uint64_t *player) {
    const cs_players *players = &cs_scene_of(stage)->players;
    double shares[CS_LAYERS_MAX] = {0};
    bool whole = in_step(follower, shot);
    if (!whole)
        rematch(follower, players, shot, shares);
    for (uint32_t i = 0; i < follower->count; i++) {
        cs_setup setup = setup_of(shot, i);
        double share = whole ? 1 : shares[i];
        cs_pace_set(&follower->pace, &shot->now, dt.players * share);
        cs_rig_follow(&follower->tracks[i]->memory, &setup, players, &follower->pace,
                      dt.rig * share);
    }
    if (follower->count > 1)
        keep_arcs(follower, players, shot);
    follower->time = shot->time;
    return follower->count > 0 ? report(follower, player) : CS_SUBJECT_SAME;
}

/* Solving ---------------------------------------------------------------------------------------*/

/* A mix of views, and the side of it that has the larger share. */
typedef struct mixture {
    cs_view view;
    const cs_subject *leading;
    double avoid;
    bool mixed;
} mixture;

static void mix_in(mixture *m, const mixture *over, double weight, double arc) {
    cs_mix(&m->view, &over->view, weight, cs_mix_arc(&m->view, &over->view, arc));
    m->avoid = cs_lerp(m->avoid, over->avoid, weight);
    m->mixed = true;
    if (weight >= 0.5)
        m->leading = over->leading;
}

static void solve_layer(const cs_players *players, const cs_mix_layer *camera, uint32_t layer,
                        double aspect, mixture *m) {
    layer_view(camera->follower, players, camera->shot, layer, aspect, &m->view);
    m->leading = &camera->follower->tracks[layer]->memory.subject;
    m->avoid = camera->shot->now.avoid;
    m->mixed = false;
}

static void solve_camera(const cs_players *players, const cs_mix_layer *camera, double aspect,
                         mixture *m) {
    solve_layer(players, camera, 0, aspect, m);
    for (uint32_t i = 1; i < camera->shot->layer_count; i++) {
        mixture over;
        solve_layer(players, camera, i, aspect, &over);
        mix_in(m, &over, camera->shot->layers[i].weight, camera->follower->tracks[i]->arc);
    }
}

static double arc_so_far(const cs_scene *scene, const cs_mix_layer *to) {
    for (uint32_t i = 0; i < scene->way_count; i++) {
        const cs_way_round *way = &scene->ways[i];
        if (way->from == to[-1].follower && way->to == to->follower && way->weight <= to->weight)
            return way->arc;
    }
    return to->drift;
}

/* `ways`, if not NULL, receives the way round of each blend. */
static void solve_cameras(const cs_scene *scene, const cs_mix_layer *layers, uint32_t count,
                          double aspect, mixture *m, cs_way_round *ways) {
    solve_camera(&scene->players, layers, aspect, m);
    for (uint32_t i = 1; i < count; i++) {
        mixture over;
        solve_camera(&scene->players, &layers[i], aspect, &over);
        double arc = cs_mix_arc(&m->view, &over.view, arc_so_far(scene, &layers[i]));
        mix_in(m, &over, layers[i].weight, arc);
        if (ways)
            ways[i - 1] =
                (cs_way_round){layers[i - 1].follower, layers[i].follower, layers[i].weight, arc};
    }
}

static bool all_stepped(const cs_mix_layer *layers, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (layers[i].follower->count != layers[i].shot->layer_count)
            return false;
    return count > 0;
}

void cs_stage_step_program(cs_stage *stage, const cs_mix_layer *layers, uint32_t count) {
    cs_scene *scene = (cs_scene *)stage;
    if (count < 2 || !all_stepped(layers, count)) {
        scene->way_count = 0;
        return;
    }
    mixture m;
    cs_way_round ways[CS_LAYERS_MAX - 1];
    solve_cameras(scene, layers, count, CS_USUAL_ASPECT, &m, ways);
    scene->way_count = count - 1;
    memcpy(scene->ways, ways, scene->way_count * sizeof *ways);
}

static void default_pose(double aspect, camsync_pose *pose) {
    cs_numbers numbers = {.yaw = cs_param_by_id(CS_YAW)->initial,
                          .pitch = cs_param_by_id(CS_PITCH)->initial,
                          .distance = cs_param_by_id(CS_DISTANCE)->initial,
                          .fov = cs_param_by_id(CS_FOV)->initial};
    cs_view view = {0};
    cs_orbit(&view, &numbers, 0, (cs_swing){0, 0, 0});
    cs_view_pose(&view, aspect, pose);
}

/* Each side of a blend is clear of walls, but the way between them may not be. Players are left
 * out: the pivot passes through the ones that the blend is between. */
static void avoid_walls(const cs_players *players, mixture *m) {
    m->view.distance *=
        cs_sweep_walls(&players->obstacles, m->view.pivot, cs_view_position(&m->view), m->avoid);
}

void cs_stage_solve(const cs_stage *stage, const cs_mix_layer *layers, uint32_t count,
                    double aspect, camsync_pose *pose) {
    if (!all_stepped(layers, count)) {
        default_pose(aspect, pose);
        return;
    }
    const cs_scene *scene = cs_scene_of(stage);
    mixture m;
    if (count == 1 && layers->shot->layer_count == 1)
        solve_layer(&scene->players, layers, 0, aspect, &m);
    else
        solve_cameras(scene, layers, count, aspect, &m, NULL);
    if (m.mixed && layers[0].shot->now.avoid > 0 && layers[count - 1].shot->now.avoid > 0)
        avoid_walls(&scene->players, &m);
    cs_view_pose(&m.view, aspect, pose);
    const cs_follower *newest = layers[count - 1].follower;
    if (newest->tracks[newest->count - 1]->memory.subject.lost)
        pose->flags |= CAMSYNC_POSE_LOST;
    if (cs_subject_visible(m.leading, &scene->players, pose))
        pose->flags |= CAMSYNC_POSE_VISIBLE;
}

uint64_t cs_stage_bake(const cs_stage *stage, const cs_mix_layer *camera, const camsync_hand *hand,
                       cs_numbers *numbers) {
    (void)stage;
    if (!all_stepped(camera, 1))
        return 0;
    uint32_t newest = camera->shot->layer_count - 1;
    cs_setup setup = setup_of(camera->shot, newest);
    return cs_rig_bake(&camera->follower->tracks[newest]->memory, &setup, hand, numbers);
}
