#include "client/following/follower.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define STAYS_AWAKE 1.0 /* seconds after it was last solved; also for each aspect */

typedef struct layer {
    int64_t start_us;
    double time; /* of the last step: a game time, or a share of a frame that has no ticks */
    double arc;
    cs_maybe_id target;
    cs_bone bone;
    cs_ids group;
    cs_memory memory;
} layer;

struct cs_follower {
    uint32_t count;
    double time;           /* the game time of the last tick */
    bool ticked;           /* the last frame was */
    uint64_t frame;        /* in which it began to follow */
    uint64_t ended;        /* the last frame that it has been through */
    bool found, told_lost; /* the newest layer's target has been present; has gone since */

    double paused_at[CS_SLOT_COUNT]; /* the numbers when the game time last moved */
    bool moved;                      /* they have changed since */

    bool on_air, retaken, slept;
    bool zooms; /* the newest layer zooms on a group, which is followed for each aspect */
    int64_t taken_us;
    double awake_left;
    double aspects[CS_ASPECTS_MAX], aspects_left[CS_ASPECTS_MAX];

    layer *layers[CS_LAYERS_MAX];
    layer store[CS_LAYERS_MAX + 1];
};

cs_follower *cs_follower_create(void) {
    return calloc(1, sizeof(cs_follower));
}

void cs_follower_destroy(cs_follower *follower) {
    free(follower);
}

void cs_follower_reset(cs_follower *follower) {
    follower->count = 0;
    follower->retaken = follower->on_air;
}

bool cs_follower_is_new(const cs_follower *follower) {
    return follower->count == 0;
}

uint32_t cs_follower_layers(const cs_follower *follower) {
    return follower->count;
}

double cs_follower_arc(const cs_follower *follower, uint32_t index) {
    return follower->layers[index]->arc;
}

const cs_memory *cs_follower_memory(const cs_follower *follower, uint32_t index) {
    assert(index < follower->count);
    return &follower->layers[index]->memory;
}

/* Waking and sleeping ---------------------------------------------------------------------------*/

static bool is_awake(const cs_follower *follower) {
    return follower->on_air || follower->awake_left > 0;
}

void cs_follower_set_on_air(cs_follower *follower, const int64_t *taken_us) {
    if (taken_us && !follower->on_air) {
        follower->retaken = true;
        follower->taken_us = *taken_us;
    }
    follower->on_air = taken_us != NULL;
}

/* Takes the place of the aspect that was asked for longest ago. */
static void note_aspect(cs_follower *follower, double aspect) {
    int slot = 0;
    for (int i = 0; i < CS_ASPECTS_MAX; i++)
        if (follower->aspects[slot] != aspect &&
            (follower->aspects[i] == aspect ||
             follower->aspects_left[i] < follower->aspects_left[slot]))
            slot = i;
    follower->aspects[slot] = aspect;
    follower->aspects_left[slot] = STAYS_AWAKE;
}

bool cs_follower_wake(cs_follower *follower, const cs_timing *timing, double aspect) {
    bool known = aspect == 0;
    for (int i = 0; i < CS_ASPECTS_MAX; i++)
        known |= follower->aspects[i] == aspect;
    bool again = timing->ticked && follower->frame == timing->frame &&
                 (follower->slept || (!known && follower->zooms));
    if (aspect > 0)
        note_aspect(follower, aspect);
    follower->awake_left = STAYS_AWAKE;
    follower->slept = false;
    if (again)
        cs_follower_reset(follower);
    return again;
}

/* One long frame does not put a camera to sleep that is solved in every frame. */
static void count_down(cs_follower *follower, double dt) {
    dt = cs_min(dt, STAYS_AWAKE / 4);
    follower->awake_left = cs_max(follower->awake_left - dt, 0);
    for (int i = 0; i < CS_ASPECTS_MAX; i++) {
        follower->aspects_left[i] = cs_max(follower->aspects_left[i] - dt, 0);
        if (follower->aspects_left[i] == 0)
            follower->aspects[i] = 0;
    }
}

/* Matching memory to layers ---------------------------------------------------------------------*/

/* A lone target is the same subject with another bone: if it is absent, the shot still holds. */
static bool same_subject(const layer *l, const cs_rig *rig) {
    if (l->group.count != rig->group.count)
        return false;
    if (rig->group.count == 0)
        return l->target.count == rig->target.count && l->target.id[0] == rig->target.id[0];
    return l->bone == (cs_bone)rig->bone &&
           memcmp(l->group.id, rig->group.id, rig->group.count * sizeof rig->group.id[0]) == 0;
}

static bool same_layer(const layer *l, const cs_shot_layer *shown) {
    return l->start_us == shown->start_us && l->bone == (cs_bone)shown->rig->bone &&
           same_subject(l, shown->rig);
}

static bool listed(layer *const *layers, uint32_t count, const layer *l) {
    for (uint32_t i = 0; i < count; i++)
        if (layers[i] == l)
            return true;
    return false;
}

/* Memory that no layer has taken, and if there is any, that none had before. */
static layer *free_layer(cs_follower *follower, layer *const *taken) {
    layer *found = follower->store;
    for (layer *l = follower->store; l <= &follower->store[CS_LAYERS_MAX]; l++) {
        if (listed(taken, CS_LAYERS_MAX, l))
            continue;
        if (!listed(follower->layers, follower->count, l))
            return l;
        found = l;
    }
    return found;
}

static double earliest_start(const cs_timing *timing, int64_t start_us) {
    double earliest =
        cs_max(cs_players_timing(timing->players).earliest, timing->now.game - CS_CATCH_UP_MAX);
    return cs_min(cs_max(cs_timing_game(timing, (double)start_us), earliest), timing->to.game);
}

/* A follower's first frame without ticks starts at the frame's own instant. */
static double start_of(const cs_follower *follower, const cs_timing *timing, int64_t start_us) {
    if (timing->ticked)
        return earliest_start(timing, start_us);
    double frame_us = timing->now.play_us - timing->before.play_us;
    if (follower->count == 0 || frame_us <= 0)
        return 1;
    return cs_clamp(((double)start_us - timing->before.play_us) / frame_us, 0, 1);
}

static void begin(const cs_follower *follower, const cs_timing *timing, const cs_shot *shot,
                  uint32_t index, layer *l) {
    cs_setup setup = cs_layer_setup(shot, index);
    uint32_t heir = follower->count;
    while (heir > 0 && !same_subject(follower->layers[heir - 1], setup.rig))
        heir--;
    if (heir == 0) {
        l->time = start_of(follower, timing, shot->layers[index].start_us);
        cs_players_scene scene = cs_timing_scene(timing, l->time, l->time);
        cs_rig_start(&l->memory, &setup, &scene.scene);
    } else if (l != follower->layers[heir - 1]) {
        l->time = follower->layers[heir - 1]->time;
        cs_memory_copy(&l->memory, &follower->layers[heir - 1]->memory, setup.rig);
    }
    l->start_us = shot->layers[index].start_us;
    l->arc = 0;
    l->target = setup.rig->target;
    l->bone = (cs_bone)setup.rig->bone;
    l->group = setup.rig->group;
}

static void match(cs_follower *follower, const cs_timing *timing, const cs_shot *shot,
                  uint32_t count) {
    layer *layers[CS_LAYERS_MAX] = {NULL};
    if (follower->count == 0) {
        follower->frame = timing->frame;
        follower->ticked = timing->ticked;
        follower->slept = !is_awake(follower);
    } else if (!same_subject(follower->layers[follower->count - 1], shot->layers[count - 1].rig)) {
        follower->found = follower->told_lost = false;
    }
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < follower->count && !layers[i]; k++)
            if (same_layer(follower->layers[k], &shot->layers[i]) &&
                !listed(layers, i, follower->layers[k]))
                layers[i] = follower->layers[k];
    for (uint32_t i = 0; i < count; i++)
        if (!layers[i]) {
            layers[i] = free_layer(follower, layers);
            begin(follower, timing, shot, i, layers[i]);
        }
    memcpy(follower->layers, layers, sizeof layers);
    follower->count = count;
    const cs_rig *newest = shot->layers[count - 1].rig;
    follower->zooms = newest->group.count > 0 && newest->fit == CS_FIT_ZOOM;
}

void cs_follower_match(cs_follower *follower, const cs_timing *timing, const cs_shot *shot) {
    assert(shot->layer_count > 0);
    match(follower, timing, shot, shot->layer_count);
}

/* Stepping --------------------------------------------------------------------------------------*/

/* `time` is the memory's own, so that placement is the same whichever frame first needs it. */
static void start_placement(const cs_follower *follower, const cs_timing *timing, cs_memory *memory,
                            const cs_setup *setup, double time) {
    if (memory->placement.started)
        return;
    cs_players_scene scene = cs_timing_scene(timing, time, time);
    cs_rig_place(memory, setup, &(cs_step){&scene.scene, 0, 0, true, follower->aspects});
}

/* Takes `memory` from one time to another. `step` lacks its scene and aspects. */
static void advance(const cs_follower *follower, const cs_timing *timing, cs_memory *memory,
                    const cs_setup *setup, double from, double to, cs_step step) {
    cs_players_scene scene = cs_timing_scene(timing, from, to);
    step.scene = &scene.scene;
    step.aspects = follower->aspects;
    cs_rig_follow(memory, setup, &step);
    if (is_awake(follower))
        cs_rig_place(memory, setup, &step);
    else
        cs_rig_forget_placement(memory);
}

static cs_step step_of(double from, double to, bool replan) {
    double dt = cs_max(to - from, 0);
    return (cs_step){.players_dt = dt, .rig_dt = dt, .replan = replan};
}

/* Keeps each blend going the same way round when its sides come to be half a turn apart. */
static void keep_arcs(cs_follower *follower, const cs_shot *shot) {
    cs_view mixed, view;
    for (uint32_t i = 0; follower->count > 1 && i < follower->count; i++) {
        layer *l = follower->layers[i];
        cs_setup setup = cs_layer_setup(shot, i);
        cs_rig_view(&l->memory, &setup, NULL, true, CS_USUAL_ASPECT, i ? &view : &mixed);
        if (i == 0)
            continue;
        l->arc = cs_mix_arc(&mixed, &view, l->arc);
        cs_mix(&mixed, &view, shot->layers[i].weight, l->arc);
    }
}

static bool any_present(const cs_rig *rig, const cs_scene *scene) {
    const uint64_t *ids = rig->group.count > 0 ? rig->group.id : rig->target.id;
    uint64_t count = rig->group.count > 0 ? rig->group.count : rig->target.count;
    cs_observation unused;
    for (uint64_t i = 0; i < count; i++)
        if (scene->observe(scene, ids[i], (cs_query){(cs_bone)rig->bone, 0}, 1, &unused))
            return true;
    return false;
}

static void set_times(cs_follower *follower, double time) {
    for (uint32_t i = 0; i < follower->count; i++)
        follower->layers[i]->time = time;
    follower->time = time;
}

double cs_follower_prepare(cs_follower *follower, const cs_timing *timing,
                           const cs_camera *camera) {
    /* A game time that has gone back a little is taken as it is. */
    if (!follower->ticked || follower->time > timing->now.game + cs_time_slack(timing->now.game))
        set_times(follower, cs_min(timing->before.game, timing->now.game));
    follower->ticked = true;
    if (follower->count > 0 && !follower->layers[follower->count - 1]->memory.subject.seen) {
        double time = follower->layers[follower->count - 1]->time;
        cs_players_scene scene = cs_timing_scene(timing, time, time);
        if (follower->count == 1 && any_present(cs_camera_rig(camera), &scene.scene))
            cs_follower_reset(follower);
    }
    if (follower->count == 0)
        follower->time = earliest_start(timing, camera->layers[0].blend.start_us);
    return follower->time;
}

bool cs_follower_needs_tick(const cs_follower *follower, double tick) {
    return tick >= cs_tick_after(follower->time);
}

/* A viewer that previewed the camera, and one that did not, must agree from its take on. So its
 * placement starts afresh there on every viewer. */
void cs_follower_tick(cs_follower *follower, const cs_timing *timing, const cs_shot *shot,
                      double tick) {
    double time = cs_tick_time(tick), play_us = shot->time * 1e6 + 0.5;
    uint32_t begun = shot->layer_count;
    while (begun > 1 && (double)shot->layers[begun - 1].start_us > play_us)
        begun--;
    match(follower, timing, shot, begun);
    bool taken = follower->retaken && play_us >= (double)follower->taken_us;
    follower->retaken &= !taken;
    for (uint32_t i = 0; i < follower->count; i++) {
        layer *l = follower->layers[i];
        cs_setup setup = cs_layer_setup(shot, i);
        if (taken)
            cs_rig_forget_placement(&l->memory);
        if (tick < cs_tick_after(l->time))
            continue;
        if (is_awake(follower))
            start_placement(follower, timing, &l->memory, &setup, l->time);
        advance(follower, timing, &l->memory, &setup, l->time, time,
                step_of(l->time, time, cs_tick_plans(tick)));
        l->time = time;
    }
    keep_arcs(follower, shot);
    follower->time = time;
}

static cs_subject_change report(cs_follower *follower, const cs_timing *timing, const cs_rig *rig,
                                uint64_t *player) {
    double now = cs_timing_now(timing);
    cs_players_scene scene = cs_timing_scene(timing, now, now);
    bool lost = (rig->group.count > 0 || rig->target.count > 0) && !any_present(rig, &scene.scene);
    follower->found |= !lost;
    if (!follower->found || lost == follower->told_lost)
        return CS_SUBJECT_SAME;
    follower->told_lost = lost;
    *player = rig->group.count > 0 ? rig->group.id[0] : rig->target.id[0];
    return lost ? CS_SUBJECT_LOST : CS_SUBJECT_FOUND;
}

/* A pause has no ticks, and the camera stands still with the game. Once its parameters move it, it
 * is stepped by frames, so that it can ease out from walls and steer. */
static bool moved_in_pause(cs_follower *follower, const cs_timing *timing, const cs_shot *shot,
                           double rig_dt) {
    if (timing->still == 0 || follower->count == 0) {
        memcpy(follower->paused_at, shot->slots, sizeof follower->paused_at);
        follower->moved = false;
    }
    follower->moved |= shot->layer_count > 1 || shot->layers[0].rig->crane_period > 0;
    for (size_t slot = 0; slot < CS_SLOT_COUNT && timing->still > 0; slot++)
        follower->moved |= shot->slots[slot] != follower->paused_at[slot];
    return follower->moved && rig_dt > 0;
}

cs_subject_change cs_follower_end_frame(cs_follower *follower, const cs_timing *timing,
                                        const cs_shot *shot, double players_dt, double rig_dt,
                                        uint64_t *player) {
    bool first_call = follower->ended != timing->frame;
    follower->ended = timing->frame;
    if (!timing->ticked) {
        set_times(follower, first_call ? 0 : 1);
        follower->ticked = follower->retaken = false;
    }
    bool steps = !timing->ticked || moved_in_pause(follower, timing, shot, rig_dt);
    cs_follower_match(follower, timing, shot);
    for (uint32_t i = 0; i < follower->count && steps; i++) {
        layer *l = follower->layers[i];
        cs_setup setup = cs_layer_setup(shot, i);
        double to = timing->ticked ? l->time : 1, share = timing->ticked ? 1 : 1 - l->time;
        advance(follower, timing, &l->memory, &setup, l->time, to,
                (cs_step){.players_dt = players_dt * share,
                          .rig_dt = rig_dt * share,
                          .replan = first_call && cs_timing_frame_plans(timing)});
        l->time = to;
    }
    if (steps)
        keep_arcs(follower, shot);
    if (first_call)
        count_down(follower, timing->rig_dt);
    return report(follower, timing, shot->layers[shot->layer_count - 1].rig, player);
}

/* Ticks that wait for a sample are taken here too, on the copy. */
const cs_memory *cs_follower_memory_now(cs_follower *follower, const cs_timing *timing,
                                        const cs_shot *shot, uint32_t index, cs_memory *copy) {
    assert(index < follower->count && is_awake(follower));
    layer *l = follower->layers[index];
    cs_setup setup = cs_layer_setup(shot, index);
    if (!timing->ticked) {
        start_placement(follower, timing, &l->memory, &setup, 1);
        return &l->memory;
    }
    cs_memory_copy(copy, &l->memory, setup.rig);
    if (follower->retaken)
        cs_rig_forget_placement(copy);
    start_placement(follower, timing, copy, &setup, l->time);
    double time = l->time, now = timing->now.game;
    double first = cs_max(cs_tick_after(time), cs_tick_after(now - CS_CATCH_UP_MAX));
    int count = (int)(cs_tick_after(now) - first);
    for (int i = 0; i < count; i++) {
        double next = cs_tick_time(first + i);
        advance(follower, timing, copy, &setup, time, next,
                step_of(time, next, cs_tick_plans(first + i)));
        time = next;
    }
    advance(follower, timing, copy, &setup, cs_min(time, now), now, step_of(time, now, false));
    return copy;
}
