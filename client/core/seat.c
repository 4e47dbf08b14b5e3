#include "client/core/client.h"

#include <stdlib.h>
#include <string.h>

static const double CATCH_UP_US = 300e3;

static uint32_t seat_index(const camsync_client *client, uint32_t from, const char *name) {
    while (from < client->seat_count && strcmp(client->seats[from]->name, name) != 0)
        from++;
    return from;
}

cs_seat *cs_seat_find(const camsync_client *client, const char *name) {
    uint32_t index = seat_index(client, 0, name);
    return index < client->seat_count ? client->seats[index] : NULL;
}

void cs_seat_destroy(cs_seat *seat) {
    if (seat->follower)
        cs_follower_destroy(seat->follower);
    free(seat->pen);
    free(seat);
}

cs_seat *cs_seat_add(camsync_client *client, const char *name) {
    cs_seat **seats = realloc(client->seats, (client->seat_count + 1) * sizeof(cs_seat *));
    if (!seats)
        return NULL;
    client->seats = seats;
    cs_seat *seat = calloc(1, sizeof *seat);
    if (!seat || !(seat->follower = cs_follower_create())) {
        free(seat);
        return NULL;
    }
    cs_name_copy(seat->name, name);
    seat->serial = client->seats_made++;
    return seats[client->seat_count++] = seat;
}

const cs_camera *cs_seat_camera(const cs_seat *seat) {
    return seat->pen && seat->pen->overlaid ? &seat->pen->shown : seat->camera;
}

/* Gives the view's camera at `index` the seat at `index`. */
static bool seat_camera(camsync_client *client, uint32_t index) {
    const cs_camera *camera = client->view.cameras[index];
    uint32_t found = seat_index(client, index, camera->name);
    if (found == client->seat_count && !cs_seat_add(client, camera->name))
        return false;
    cs_seat *seat = client->seats[found];
    client->seats[found] = client->seats[index];
    client->seats[index] = seat;
    seat->camera = camera;
    return true;
}

int cs_seats_sync(camsync_client *client) {
    uint32_t seated = 0;
    while (seated < client->view.camera_count && seat_camera(client, seated))
        seated++;
    client->seats_broken = seated < client->view.camera_count;
    for (uint32_t i = client->seat_count; i-- > 0;) {
        cs_seat *seat = client->seats[i];
        if (i >= seated)
            seat->camera = NULL;
        if (i >= seated && (!seat->pen || cs_pen_idle(seat->pen))) {
            client->seats[i] = client->seats[--client->seat_count];
            cs_seat_destroy(seat);
            continue;
        }
        /* The shot points into what may have just been freed. */
        cs_pen_compose(seat);
        seat->stale = true;
    }
    for (uint32_t i = 0; i < CS_LAYERS_MAX; i++)
        client->takes[i] =
            i < client->view.take_count ? cs_seat_find(client, client->view.takes[i].camera) : NULL;
    return client->seats_broken ? CS_E_MEMORY : CS_OK;
}

void cs_seats_restart(camsync_client *client) {
    client->take_fade = (cs_fade){0};
    for (uint32_t i = 0; i < client->seat_count; i++) {
        cs_seat *seat = client->seats[i];
        cs_follower_reset(seat->follower);
        seat->residue_fade = seat->layer_fade = (cs_fade){0};
        cs_seat_refresh(client, seat);
    }
}

cs_seat *cs_seat_shown(camsync_client *client, const char *name) {
    cs_seat *seats[CS_LAYERS_MAX];
    double weights[CS_LAYERS_MAX];
    uint32_t count = name ? 0 : cs_program_layers(client, seats, weights);
    cs_seat *seat = name ? cs_seat_find(client, name) : count ? seats[count - 1] : NULL;
    if (seat && client->playing && cs_seat_camera(seat))
        return seat;
    if (!client->playing)
        cs_error_set(&client->error, CS_E_NOT_READY, "the room has not arrived yet: %s",
                     client->link->reason.text);
    else if (name)
        cs_error_set(&client->error, CS_E_NOT_FOUND, "there is no camera \"%.64s\"", name);
    else
        cs_error_set(&client->error, CS_E_NOT_READY, "the room has no camera yet");
    return NULL;
}

/* It is over no later than the blend, so that the blend still ends where it should. */
cs_fade cs_fade_into(const camsync_client *client, const cs_record *late) {
    double left_us = (double)(late->time_us + late->blend_us) - client->play_us;
    return (cs_fade){client->play_us, fmin(left_us, CATCH_UP_US)};
}

double cs_fade_left(const cs_fade *fade, double play_us) {
    if (fade->length_us <= 0 || play_us >= fade->start_us + fade->length_us)
        return 0;
    double left = 1 - fmax(play_us - fade->start_us, 0) / fade->length_us;
    return left * left;
}

static bool is_angle(const cs_param *param) {
    return param->type == CS_TYPE_TURN || param->type == CS_TYPE_ANGLE;
}

static void add_residue(cs_seat *seat, double share) {
    for (size_t slot = 0; slot < CS_SLOT_COUNT; slot++) {
        const cs_param *param = cs_param_of_slot(slot);
        double value = seat->shot.slots[slot] + share * seat->residue[slot];
        if (is_angle(param))
            value = cs_wrap_degrees(value);
        else if (param->id != CS_RAIL_AT)
            value = fmax(param->min, fmin(value, param->max));
        seat->shot.slots[slot] = value;
    }
}

void cs_seat_refresh(camsync_client *client, cs_seat *seat) {
    const cs_camera *camera = cs_seat_camera(seat);
    cs_shot *shot = &seat->shot;
    seat->changing = seat->stale = false;
    seat->unfollowed = true;
    if (!camera) {
        if (shot->layer_count)
            cs_follower_reset(seat->follower);
        shot->layer_count = 0;
        return;
    }
    seat->changing = cs_camera_shot(camera, client->play_us, shot);
    for (uint32_t i = 0; i < shot->layer_count; i++)
        if (shot->layers[i].rig->rail[0])
            shot->layers[i].rail = cs_room_rail(&client->view, shot->layers[i].rig->rail);
    if (shot->layer_count > 1)
        shot->layers[shot->layer_count - 1].weight *=
            1 - cs_fade_left(&seat->layer_fade, client->play_us);
    double share = cs_fade_left(&seat->residue_fade, client->play_us);
    if (share > 0) {
        add_residue(seat, share);
        seat->changing = true;
    }
}

/* Two places on a rail that differ by laps, or lie past its end, are the same place. */
static double rail_gap(const cs_rail *rail, double from, double to) {
    if (!rail || rail->length <= 0)
        return 0;
    if (rail->points.loop)
        return remainder(from - to, rail->length);
    return cs_rail_place(rail, from) - cs_rail_place(rail, to);
}

void cs_seat_catch_up(camsync_client *client, cs_seat *seat, uint64_t cuts) {
    cs_shot before = seat->shot;
    bool differs = false;
    seat->residue_fade = (cs_fade){0};
    cs_seat_refresh(client, seat);
    if (!before.layer_count || !seat->shot.layer_count)
        return;
    for (size_t slot = 0; slot < CS_SLOT_COUNT; slot++) {
        const cs_param *param = cs_param_of_slot(slot);
        double from = before.slots[slot], to = seat->shot.slots[slot];
        double gap = param->id == CS_RAIL_AT
                         ? rail_gap(seat->shot.layers[seat->shot.layer_count - 1].rail, from, to)
                     : is_angle(param) ? cs_wrap_degrees(from - to)
                                       : from - to;
        bool switched = param->id == CS_MAX_LAG && (from == 0 || to == 0); /* 0 is no limit */
        seat->residue[slot] = switched || cuts & CS_BIT(param->id) ? 0 : gap;
        differs |= seat->residue[slot] != 0;
    }
    if (differs) {
        seat->residue_fade = (cs_fade){client->play_us, CATCH_UP_US};
        cs_seat_refresh(client, seat);
    }
}

void cs_seat_cut(cs_seat *seat, uint64_t mask) {
    for (size_t slot = 0; seat->residue_fade.length_us > 0 && slot < CS_SLOT_COUNT; slot++)
        if (mask & CS_BIT(cs_param_of_slot(slot)->id))
            seat->residue[slot] = 0;
}

void cs_seat_follow(camsync_client *client, cs_seat *seat, cs_frame_time dt) {
    uint64_t player = 0;
    if (!seat->shot.layer_count)
        return;
    seat->unfollowed = false;
    cs_subject_change change =
        cs_follower_step(seat->follower, client->stage, &seat->shot, dt, &player);
    if (change != CS_SUBJECT_SAME)
        cs_event_add(client, change == CS_SUBJECT_LOST ? CAMSYNC_EVENT_LOST : CAMSYNC_EVENT_FOUND,
                     seat->name)
            ->player = player;
}

void cs_seat_ready(camsync_client *client, cs_seat *seat) {
    if (seat->stale)
        cs_seat_refresh(client, seat);
    if (seat->unfollowed)
        cs_seat_follow(client, seat, (cs_frame_time){0, 0});
}
