#include "client/frame/shots.h"

#include "camsync_level.h"
#include "client/frame/ticks.h"

#define PAUSED 0.1 /* seconds: a game time that stands still for longer is a pause */
#define RECENT 0.5 /* seconds of samples before the last frame, for ticks that had to wait */

cs_walls cs_shots_walls(const camsync_client *client) {
    if (client->walls.cast || !client->room_level)
        return client->walls_in_own_axes;
    return (cs_walls){camsync_level_cast, client->room_level};
}

int cs_shots_put(camsync_client *client, const camsync_player_ex *player) {
    return cs_players_put(client->timing.players, player, &client->error);
}

void cs_shots_forget_players(camsync_client *client) {
    cs_players_clear(client->timing.players);
}

/* A frame ---------------------------------------------------------------------------------------*/

static void restart_following(camsync_client *client) {
    for (uint32_t i = 0; i < client->cameras.count; i++)
        cs_follower_reset(client->cameras.at[i]->follower);
    client->program.count = 0;
}

/* The game time shown at a room time within this frame. */
static double game_time_at(const camsync_client *client, double time_us) {
    const cs_time_pair *before = &client->timing.before, *now = &client->timing.now;
    double shown;
    if (time_us >= now->play_us)
        return now->game;
    if (cs_game_clock_shown_at(&client->game_clock, client->source, &client->replica.room, time_us,
                               &shown))
        return cs_min(cs_max(shown, before->game), now->game);
    return cs_lerp(before->game, now->game,
                   cs_clamp((time_us - before->play_us) / (now->play_us - before->play_us), 0, 1));
}

/* Game seconds shown in a room second, by the records applied so far. */
static double game_rate(const camsync_client *client) {
    const cs_game_clock *clock = &client->game_clock;
    const cs_ties *ties = &client->replica.room.ties;
    if (clock->rewinding)
        return (double)clock->rewind.speed / CS_RATE_ONE;
    return clock->exact && ties->count ? (double)ties->at[ties->count - 1].rate / CS_RATE_ONE : 1;
}

static void step_players(camsync_client *client, double dt) {
    const cs_timing *timing = &client->timing;
    const cs_game_clock *clock = &client->game_clock;
    cs_players_frame frame = {.dt = dt,
                              .has_time = clock->has_time,
                              .rewound = clock->rewinding,
                              .live_time = clock->live,
                              .time = timing->now.game,
                              .history = client->history,
                              .drop_unput = client->flags & CAMSYNC_OPEN_DROP_UNPUT};
    double needed_from = timing->now.game - CS_CATCH_UP_MAX;
    /* A game that keeps its own history puts the players of the instant shown. */
    if (client->history == 0)
        frame.live_time = frame.time;
    if (timing->continues && cs_client_playing(client))
        needed_from = cs_max(needed_from, cs_min(timing->before.game, timing->now.game) - RECENT);
    if (client->history > 0)
        needed_from = cs_min(needed_from, clock->live - client->history);
    cs_players_step(timing->players, &frame, needed_from);
}

void cs_shots_begin(camsync_client *client, const cs_shots_frame *frame) {
    cs_timing *timing = &client->timing;
    cs_time_pair now = {cs_client_time_us(client), frame->game_time ? *frame->game_time : 0};
    bool timed = timing->has_time && frame->game_time;
    bool jumps = timed && client->game_clock.jumped;
    if (jumps)
        restart_following(client);
    timing->has_time = frame->game_time != NULL;
    timing->continues = timed && !jumps;
    timing->frame++;
    timing->before = timing->now;
    timing->now = now;
    if (!timing->continues)
        timing->before.game = now.game - frame->follow_dt;
    timing->from = timing->to = timing->continues ? timing->before : now;
    timing->rig_dt = cs_max(frame->dt, frame->follow_dt);
    timing->still = timing->before.game == now.game ? timing->still + timing->rig_dt : 0;
    timing->walls = cs_shots_walls(client);
    step_players(client, frame->follow_dt);
    timing->ticked = cs_players_timing(timing->players).any;
    timing->open = true;
}

static void run_ticks_until(camsync_client *client, double time_us, cs_ticks_end end) {
    cs_timing *timing = &client->timing;
    timing->from = timing->to;
    timing->to = (cs_time_pair){time_us, game_time_at(client, time_us)};
    timing->rate = game_rate(client);
    cs_ticks_run(client, end);
}

static bool a_change_is_due(const cs_room *room, int64_t time_us) {
    for (size_t i = room->queue_first; i < room->queue_end && room->queue[i].time_us <= time_us;
         i++)
        if (room->queue[i].kind == CS_SET || room->queue[i].kind == CS_TAKE)
            return true;
    return false;
}

void cs_shots_before_record(camsync_client *client, int64_t time_us) {
    const cs_timing *timing = &client->timing;
    double until_us = cs_min((double)time_us, timing->now.play_us);
    if (!timing->open || !timing->ticked || !cs_client_playing(client) ||
        until_us <= timing->to.play_us)
        return;
    run_ticks_until(client, until_us,
                    a_change_is_due(&client->replica.room, time_us) ? CS_TICKS_CHANGE
                                                                    : CS_TICKS_RECORD);
    cs_ticks_match(client, until_us);
    cs_ticks_note_on_air(client, until_us);
}

static void end_frame(camsync_client *client, cs_camera_state *state, double players_dt,
                      double rig_dt) {
    uint64_t player = 0;
    if (!state->shot.layer_count)
        return;
    state->unfollowed = false;
    cs_subject_change change = cs_follower_end_frame(state->follower, &client->timing, &state->shot,
                                                     players_dt, rig_dt, &player);
    int32_t type = change == CS_SUBJECT_LOST ? CAMSYNC_EVENT_LOST : CAMSYNC_EVENT_FOUND;
    if (change != CS_SUBJECT_SAME)
        cs_client_event(client, type, state->name, NULL)->player = player;
}

void cs_shots_end(camsync_client *client, const cs_shots_frame *frame) {
    const cs_cameras *cameras = &client->cameras;
    cs_timing *timing = &client->timing;
    double play_us = cs_client_time_us(client);
    bool steps = !timing->ticked || timing->still > PAUSED;
    if (timing->ticked)
        run_ticks_until(client, timing->now.play_us, CS_TICKS_FRAME);
    cs_ticks_note_on_air(client, play_us);
    for (uint32_t i = 0; i < cameras->count; i++) {
        cs_camera_state *state = cameras->at[i];
        if (state->changing || state->stale)
            cs_camera_refresh(cameras, state);
        state->shot.time = play_us / CS_SECOND;
        end_frame(client, state, timing->ticked ? 0 : frame->follow_dt, steps ? timing->rig_dt : 0);
    }
    cs_on_air on_air;
    cs_on_air_now(client, &on_air);
    if (steps)
        cs_program_step(&client->program, on_air.layers, on_air.count);
    timing->open = false;
}

void cs_shots_skip(camsync_client *client) {
    cs_players_skip(client->timing.players);
    cs_cameras_restart(&client->cameras);
    client->program.count = 0;
    client->timing.has_time = false;
    client->timing.now.play_us = client->timing.to.play_us = cs_client_time_us(client);
}

/* Solving ---------------------------------------------------------------------------------------*/

/* Brings shot and follower up to date within a frame. */
static void make_ready(camsync_client *client, cs_camera_state *state, double aspect) {
    if (state->stale)
        cs_camera_refresh(&client->cameras, state);
    if (cs_follower_wake(state->follower, &client->timing, aspect)) {
        cs_ticks_run(client, CS_TICKS_FRAME);
        state->unfollowed = true;
    }
    if (state->unfollowed)
        end_frame(client, state, 0, 0);
}

int cs_shots_solve(camsync_client *client, const char *camera, double aspect,
                   camsync_pose_ex *pose) {
    cs_on_air shown = {0};
    if (!camera)
        cs_on_air_now(client, &shown);
    cs_camera_state *named = shown.count ? NULL : cs_camera_shown(client, camera);
    if (named)
        shown = (cs_on_air){1, {named}, {0}, {{&named->shot, named->follower, 1, 0}}};
    client->timing.walls = cs_shots_walls(client);
    for (uint32_t i = 0; i < shown.count; i++)
        make_ready(client, shown.states[i], aspect);
    cs_program_solve(&client->program, &client->timing, shown.layers, shown.count, aspect, pose);
    pose->pose.time = cs_client_time_us(client) / CS_SECOND;
    pose->pose.flags |=
        (shown.count ? CAMSYNC_POSE_READY : 0) | (shown.count > 1 ? CAMSYNC_POSE_BLENDING : 0);
    const cs_game_clock *clock = &client->game_clock;
    pose->game_time = clock->shown;
    pose->pose.flags |=
        (clock->tied ? CAMSYNC_POSE_GAME_TIME : 0) | (clock->rewinding ? CAMSYNC_POSE_REWIND : 0);
    return shown.count ? CS_OK : CS_E_NOT_READY;
}

uint64_t cs_shots_bake(camsync_client *client, cs_camera_state *state, const camsync_hand_ex *hand,
                       cs_shot *baked) {
    make_ready(client, state, 0);
    *baked = state->shot;
    if (!baked->layer_count)
        return 0;
    uint32_t newest = baked->layer_count - 1;
    cs_setup setup = cs_layer_setup(&state->shot, newest);
    cs_memory copy;
    return cs_rig_bake(
        cs_follower_memory_now(state->follower, &client->timing, &state->shot, newest, &copy),
        &setup, hand, &baked->now);
}
