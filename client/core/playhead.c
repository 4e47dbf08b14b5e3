/* A frame: play time moves on, the room catches up with it, and the cameras follow. */
#include "client/core/client.h"

static const double JUMP_US = 250e3;
static const double SLEW_TIME_US = 500e3; /* an error shrinks by e in this time */
static const double SLEW_MAX = 0.05;      /* of a frame's step */
/* A replay that is sent further on than this finds a snapshot, and does not read all between. */
static const double SKIP_US = 60e6;
static const double DT_MAX = 1e6;

/* The room cannot be earlier than a record that it has stamped. */
double cs_room_time_us(const camsync_client *client) {
    const cs_link *link = client->link;
    if (!link)
        return client->play_us;
    if (!client->epoch)
        return 0;
    double estimate_us = cs_clock_room_us(&link->clock, link->pipe.now_us(link->pipe.context));
    return fmin(fmax(estimate_us, (double)client->settled.commit_us), (double)CS_TIME_MAX);
}

void cs_playhead_rebase(camsync_client *client) {
    const cs_link *link = client->link;
    double goal_us = cs_clock_room_us(&link->clock, link->now_us) - (double)link->delay_us;
    if (client->playing && fabs(goal_us - client->play_us) > JUMP_US)
        client->play_us = goal_us;
}

static void advance_live(camsync_client *client, double dt_us) {
    double before_us = client->play_us;
    cs_link_receive(client);
    if (!client->link->was_live)
        return;
    if (client->play_us != before_us) /* a new clock has set it for this frame */
        dt_us = 0;
    double goal_us = cs_room_time_us(client) - (double)client->link->delay_us;
    double error_us = goal_us - (client->play_us + dt_us);
    double slew = error_us / fmax(SLEW_TIME_US, dt_us); /* a long step must not overshoot */
    if (!client->playing || error_us > JUMP_US)
        client->play_us = goal_us;
    else if (error_us < -JUMP_US)
        client->play_us = fmax(client->play_us, goal_us);
    else
        client->play_us += dt_us * (1 + fmax(-SLEW_MAX, fmin(slew, SLEW_MAX)));
}

static int advance_offline(camsync_client *client, const camsync_step *step, double dt_us) {
    bool set = step->flags & CAMSYNC_STEP_PLAY_TIME;
    double to_us = set ? step->play_time * CS_SECOND : fmin(client->play_us + dt_us, CS_TIME_MAX);
    if (!(to_us >= 0 && to_us <= (double)CS_TIME_MAX))
        return cs_fail(&client->error, CS_E_INVALID, "there is no play time %g", step->play_time);
    bool back = to_us < client->play_us - 0.5;
    if (back && !client->replay)
        return cs_fail(&client->error, CS_E_INVALID, "a local room cannot go back in time");
    if (client->replay && (back || to_us > client->play_us + SKIP_US))
        return cs_replay_seek(client, to_us);
    client->play_us = to_us;
    return client->replay && cs_play_us(client) >= client->replay->next_us ? cs_replay_read(client)
                                                                           : CS_OK;
}

static void step_seats(camsync_client *client, double dt, cs_frame_time follow_dt) {
    for (uint32_t i = 0; i < client->seat_count; i++) {
        cs_seat *seat = client->seats[i];
        if (seat->pen && seat->pen->overlaid)
            cs_pen_retire(client, seat);
        if (seat->changing || seat->stale)
            cs_seat_refresh(client, seat);
        seat->shot.time = client->play_us / CS_SECOND;
        cs_seat_follow(client, seat, follow_dt);
    }
    cs_program_step(client);
    /* Apart, because a drag's request can make a camera, which reorders the seats. */
    for (uint32_t i = 0; i < client->seat_count; i++)
        if (client->seats[i]->pen && client->seats[i]->pen->drag != CS_LET_GO)
            cs_drag_step(client, client->seats[i], dt);
}

static int check_dt(camsync_client *client, double dt, const char *what) {
    if (dt >= 0 && dt <= DT_MAX)
        return CS_OK;
    return cs_fail(&client->error, CS_E_INVALID, "%s must be from 0 to %.0f seconds, not %g", what,
                   DT_MAX, dt);
}

int32_t camsync_update_step(camsync_client *client, const camsync_step *given) {
    camsync_step own, *step = &own;
    if (!client || CS_SIZED_READ(camsync_step, step, given, &client->error) ||
        check_dt(client, step->dt, "dt") ||
        (step->flags & CAMSYNC_STEP_FOLLOW_DT && check_dt(client, step->follow_dt, "follow_dt")))
        return CS_E_INVALID;
    const double *game_time = step->flags & CAMSYNC_STEP_GAME_TIME ? &step->game_time : NULL;
    if (game_time && !isfinite(*game_time))
        return cs_fail(&client->error, CS_E_INVALID, "game_time is not finite");
    if (client->link && step->flags & CAMSYNC_STEP_PLAY_TIME)
        return cs_fail(&client->error, CS_E_INVALID, "a live client's play time cannot be set");

    double dt = client->replay ? step->dt * client->replay->speed : step->dt;
    int result = CS_OK;
    if (client->link)
        advance_live(client, dt * CS_SECOND);
    else if ((result = advance_offline(client, step, dt * CS_SECOND)))
        return result;
    if (!client->link || client->link->was_live) {
        result = cs_mirror_advance(client);
        client->playing = true;
    }
    double follow_dt = step->flags & CAMSYNC_STEP_FOLLOW_DT ? step->follow_dt : dt;
    cs_stage_step(client->stage, follow_dt, game_time);
    if (client->playing)
        step_seats(client, step->dt, (cs_frame_time){follow_dt, dt > follow_dt ? dt : follow_dt});
    if (client->link)
        cs_link_serve(client);
    return result;
}

int32_t camsync_update(camsync_client *client, double dt) {
    return camsync_update_step(client, &(camsync_step){.size = sizeof(camsync_step), .dt = dt});
}
