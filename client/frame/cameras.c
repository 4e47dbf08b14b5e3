#include "client/frame/cameras.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* The table -------------------------------------------------------------------------------------*/

static void destroy(cs_camera_state *state) {
    cs_follower_destroy(state->follower);
    free(state->prediction);
    free(state);
}

void cs_cameras_free(cs_cameras *cameras) {
    for (uint32_t i = 0; i < cameras->count; i++)
        destroy(cameras->at[i]);
    free(cameras->at);
}

static uint32_t index_of(const cs_cameras *cameras, uint32_t from, const char *name) {
    while (from < cameras->count && strcmp(cameras->at[from]->name, name) != 0)
        from++;
    return from;
}

cs_camera_state *cs_cameras_find(const cs_cameras *cameras, const char *name) {
    uint32_t index = index_of(cameras, 0, name);
    return index < cameras->count ? cameras->at[index] : NULL;
}

static cs_camera_state *add(cs_cameras *cameras, const char *name) {
    cs_camera_state **at = realloc(cameras->at, (cameras->count + 1) * sizeof(cs_camera_state *));
    if (!at)
        return NULL;
    cameras->at = at;
    cs_camera_state *state = calloc(1, sizeof *state);
    if (!state || !(state->follower = cs_follower_create())) {
        free(state);
        return NULL;
    }
    cs_name_copy(state->name, name);
    state->serial = cameras->made++;
    return at[cameras->count++] = state;
}

cs_camera_state *cs_cameras_edit(cs_cameras *cameras, const char *name) {
    cs_camera_state *state = cs_cameras_find(cameras, name);
    if (!state && !(state = add(cameras, name)))
        return NULL;
    if (state->prediction)
        return state;
    if (!(state->prediction = calloc(1, sizeof *state->prediction)))
        return NULL;
    cs_record_begin(&state->prediction->staged, CS_SET, name);
    cs_overlay_init(&state->prediction->overlay, name);
    cs_drag_init(&state->prediction->drag, name);
    return state;
}

static bool in_use(const cs_camera_state *state) {
    const cs_prediction *own = state->prediction;
    return state->camera ||
           (own && (own->staged.mask || own->overlay.mask || own->drag.state != CS_DRAG_NONE));
}

void cs_cameras_sweep(cs_cameras *cameras) {
    for (uint32_t i = cameras->count; i-- > 0 && !cameras->at[i]->camera;) {
        cs_camera_state *state = cameras->at[i];
        if (in_use(state))
            continue;
        cameras->at[i] = cameras->at[--cameras->count];
        destroy(state);
    }
}

/* Gives the room's camera at `index` the state at `index`. */
static bool match(cs_cameras *cameras, uint32_t index) {
    const cs_camera *camera = cameras->room->cameras[index];
    uint32_t found = index_of(cameras, index, camera->name);
    if (found == cameras->count && !add(cameras, camera->name))
        return false;
    cs_camera_state *state = cameras->at[found];
    cameras->at[found] = cameras->at[index];
    cameras->at[index] = state;
    state->camera = camera;
    return true;
}

int cs_cameras_sync(cs_cameras *cameras) {
    const cs_room *room = cameras->room;
    uint32_t matched = 0;
    while (matched < room->camera_count && match(cameras, matched))
        matched++;
    cameras->broken = matched < room->camera_count;
    for (uint32_t i = 0; i < cameras->count; i++) {
        cs_camera_state *state = cameras->at[i];
        if (i >= matched)
            state->camera = NULL;
        if (state->prediction)
            cs_overlay_compose(&state->prediction->overlay, state->camera);
        state->stale = true; /* the shot points into what may have just been freed */
    }
    cs_cameras_sweep(cameras);
    for (uint32_t i = 0; i < CS_LAYERS_MAX; i++) {
        bool taken = i < room->take_count && !cameras->broken;
        cameras->takes[i] = taken ? cs_cameras_find(cameras, room->takes[i].camera) : NULL;
        assert(!taken || cameras->takes[i]);
    }
    return cameras->broken ? CS_E_MEMORY : CS_OK;
}

void cs_cameras_restart(cs_cameras *cameras) {
    cameras->take_fade = (cs_fade){0};
    for (uint32_t i = 0; i < cameras->count; i++) {
        cs_camera_state *state = cameras->at[i];
        cs_follower_reset(state->follower);
        state->correction = (cs_correction){0};
        cs_camera_refresh(cameras, state);
    }
}

/* A camera's shot -------------------------------------------------------------------------------*/

const cs_camera *cs_camera_seen(const cs_camera_state *state) {
    const cs_prediction *own = state->prediction;
    return own && own->overlay.mask ? &own->overlay.shown : state->camera;
}

bool cs_camera_shot_at(const cs_cameras *cameras, const cs_camera *camera, double time_us,
                       cs_shot *shot) {
    bool changing = cs_camera_shot(camera, time_us, shot);
    for (uint32_t i = 0; i < shot->layer_count; i++)
        if (shot->layers[i].rig->rail[0])
            shot->layers[i].rail = cs_room_rail(cameras->room, shot->layers[i].rig->rail);
    return changing;
}

void cs_camera_refresh(const cs_cameras *cameras, cs_camera_state *state) {
    const cs_camera *camera = cs_camera_seen(state);
    cs_shot *shot = &state->shot;
    state->changing = state->stale = false;
    state->unfollowed = true;
    if (!camera) {
        if (shot->layer_count)
            cs_follower_reset(state->follower);
        shot->layer_count = 0;
        return;
    }
    state->refreshed_us = cameras->playhead->us;
    state->changing = cs_camera_shot_at(cameras, camera, cameras->playhead->us, shot);
    state->changing |= cs_correction_apply(&state->correction, cameras->playhead->us, shot);
}

void cs_camera_catch_up(const cs_cameras *cameras, cs_camera_state *state, uint64_t cuts) {
    cs_shot shown = state->shot;
    state->correction.offset_fade = (cs_fade){0};
    cs_camera_refresh(cameras, state);
    if (cs_correction_begin(&state->correction, &shown, &state->shot, cuts, cameras->playhead->us))
        cs_camera_refresh(cameras, state);
}

void cs_camera_predict(const cs_cameras *cameras, cs_camera_state *state, const cs_record *set) {
    cs_overlay_show(&state->prediction->overlay, state->camera, cameras->room, set,
                    cs_playhead_us(cameras->playhead));
    if (!set->blend_us)
        cs_correction_cut(&state->correction, cs_params_touched(set));
    cs_camera_refresh(cameras, state);
}

void cs_camera_roll_back(const cs_cameras *cameras, cs_camera_state *state, uint64_t mask) {
    cs_overlay_withdraw(&state->prediction->overlay, state->camera, mask);
    cs_correction_cut(&state->correction, mask);
    cs_camera_refresh(cameras, state);
}

void cs_camera_reconcile(const cs_cameras *cameras, cs_camera_state *state) {
    cs_overlay *overlay = &state->prediction->overlay;
    uint64_t cuts,
        done = cs_overlay_finished(overlay, cameras->room, cs_playhead_us(cameras->playhead),
                                   state->prediction->drag.unsent.mask, &cuts);
    if (!done)
        return;
    cs_camera_refresh(cameras, state);
    overlay->mask &= ~done;
    cs_overlay_compose(overlay, state->camera);
    cs_camera_catch_up(cameras, state, cuts);
}
