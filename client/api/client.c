/* Opening and closing a client, its frames, and what a game polls for. */
#include "client/api/client.h"

#include "client/api/axes.h"
#include "client/frame/update.h"
#include "client/source/local.h"
#include "client/source/replay.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

_Static_assert((int)CAMSYNC_NAME_SIZE == CS_NAME_SIZE && (int)CAMSYNC_TEXT_SIZE == CS_ERROR_TEXT &&
                   (int)CAMSYNC_TOKEN_SIZE == CS_TOKEN_TEXT &&
                   (int)CAMSYNC_RECORD_SIZE == CS_RECORD_MAX,
               "the public sizes are the protocol's");

#define LOOK_AHEAD_MAX_US (60 * CS_SECOND)
static const double DT_MAX = 1e6, SPEED_MAX = 1000;

const char *camsync_version(void) {
    return CAMSYNC_VERSION;
}

const char *camsync_error_message(int32_t code) {
    return cs_error_message(code);
}

const char *camsync_last_error(const camsync_client *client) {
    return client ? client->error.text : cs_thread_error()->text;
}

static int set_up(camsync_client *client, const camsync_config *config) {
    bool replay = cs_is_replay(client->source);
    if (!cs_axes_valid(config->axes))
        return cs_fail(&client->error, CS_E_INVALID, "there are no axes number %d",
                       (int)config->axes);
    int64_t history_us;
    if (cs_time_from_seconds(config->look_ahead, LOOK_AHEAD_MAX_US, "look_ahead",
                             &client->look_ahead_us, &client->error) ||
        cs_time_from_seconds(config->history, CS_DELAY_MAX, "history", &history_us, &client->error))
        return CS_E_INVALID;
    client->history = config->history;
    client->game_clock.follows_tie = config->flags & CAMSYNC_OPEN_GAME_CLOCK;
    client->game_clock.shows_rewinds = history_us > 0;
    client->axes = config->axes;
    client->flags = config->flags;
    client->cameras =
        (cs_cameras){.room = &client->replica.room, .playhead = &client->source->playhead};
    if (!(client->timing.players = cs_players_create()) ||
        cs_events_init(&client->events, config->flags & CAMSYNC_OPEN_RECORDS && !replay, NULL))
        return cs_fail_memory(&client->error);
    return replay ? cs_client_seek(client, 0) : CS_OK;
}

int cs_client_open(const camsync_config *config, const cs_pipe *pipe, const cs_source *file,
                   void (*close_file)(void *context), camsync_client **client) {
    camsync_config given;
    int result = CS_SIZED_READ(camsync_config, &given, config, cs_thread_error());
    camsync_client *made = result ? NULL : calloc(1, sizeof *made);
    *client = NULL;
    if (!made) {
        if (pipe)
            pipe->destroy(pipe->context);
        if (file && close_file)
            close_file(file->context);
        return result ? result : cs_fail_memory(cs_thread_error());
    }
    if (given.flags & CAMSYNC_OPEN_FEED_IF_ANY)
        given.flags |= CAMSYNC_OPEN_FEED;
    if (pipe)
        result = cs_live_open(&given, pipe, &made->source, &made->error);
    else if (file || given.log_data)
        result = cs_replay_open(&given, file, close_file, &made->source, &made->error);
    else
        result = cs_local_open(&made->source, &made->error);
    if (result || (result = set_up(made, &given))) {
        *cs_thread_error() = made->error;
        camsync_close(made);
        return result;
    }
    *client = made;
    return CS_OK;
}

void camsync_close(camsync_client *client) {
    if (!client)
        return;
    if (client->source)
        client->source->ops->destroy(client->source);
    cs_cameras_free(&client->cameras);
    cs_players_destroy(client->timing.players);
    cs_replica_free(&client->replica);
    cs_roster_goal_free(&client->roster);
    cs_buffer_free(&client->unpublished);
    cs_buffer_free(&client->published_ids[0]);
    cs_buffer_free(&client->published_ids[1]);
    cs_feed_cursor_free(&client->feed_cursor);
    camsync_level_close(client->room_level);
    cs_events_free(&client->events);
    free(client);
}

int32_t camsync_set_token(camsync_client *client, const char *token) {
    if (!client)
        return CS_E_INVALID;
    cs_link *link = cs_live_link(client->source);
    if (!link)
        return cs_fail(&client->error, CS_E_INVALID, "only a live client has a token");
    return cs_link_set_token(link, token, &client->error);
}

/* Frames ----------------------------------------------------------------------------------------*/

static int check_dt(camsync_client *client, double dt, const char *what) {
    if (dt >= 0 && dt <= DT_MAX)
        return CS_OK;
    return cs_fail(&client->error, CS_E_INVALID, "%s must be from 0 to %.0f seconds, not %g", what,
                   DT_MAX, dt);
}

int32_t camsync_update_step(camsync_client *client, const camsync_step *step) {
    camsync_step given;
    if (!client || CS_SIZED_READ(camsync_step, &given, step, &client->error) ||
        check_dt(client, given.dt, "dt") ||
        (given.flags & CAMSYNC_STEP_FOLLOW_DT && check_dt(client, given.follow_dt, "follow_dt")))
        return CS_E_INVALID;
    if (given.flags & CAMSYNC_STEP_GAME_TIME && !(fabs(given.game_time) <= 1e15))
        return cs_fail(&client->error, CS_E_INVALID, "game_time is not finite, or is beyond 1e15");
    if (given.flags & CAMSYNC_STEP_PLAY_TIME && client->source->remote)
        return cs_fail(&client->error, CS_E_INVALID, "a live client's play time cannot be set");
    return cs_client_update(client, &given);
}

int32_t camsync_update(camsync_client *client, double dt) {
    if (!client || check_dt(client, dt, "dt"))
        return CS_E_INVALID;
    return cs_client_update(client, &(camsync_step){.dt = dt});
}

static int check_replay(camsync_client *client) {
    if (!client)
        return CS_E_INVALID;
    if (!cs_is_replay(client->source))
        return cs_fail(&client->error, CS_E_INVALID, "only a replay can seek or change its speed");
    return CS_OK;
}

int32_t camsync_seek(camsync_client *client, double time) {
    int64_t time_us;
    if (check_replay(client) ||
        cs_time_from_seconds(time, CS_TIME_MAX, "the time", &time_us, &client->error))
        return CS_E_INVALID;
    return cs_client_seek(client, time * CS_SECOND);
}

int32_t camsync_set_speed(camsync_client *client, double speed) {
    if (check_replay(client))
        return CS_E_INVALID;
    if (!(speed >= 0 && speed <= SPEED_MAX))
        return cs_fail(&client->error, CS_E_INVALID, "speed must be from 0 to %.0f, not %g",
                       SPEED_MAX, speed);
    client->source->speed = speed;
    return CS_OK;
}

/* Polling ---------------------------------------------------------------------------------------*/

int32_t camsync_poll(camsync_client *client, camsync_event *event) {
    if (!client || CS_SIZED_CHECK(camsync_event, event, &client->error))
        return CS_E_INVALID;
    const camsync_event *next = cs_events_next(&client->events);
    if (next)
        CS_SIZED_WRITE(event, next);
    return next != NULL;
}

static void describe_game_clock(camsync_client *client, camsync_status *status) {
    const cs_game_clock *clock = &client->game_clock;
    const cs_index *index = cs_source_index(client->source, cs_client_time_us(client));
    const cs_rewind *rewind = &client->replica.room.rewind;
    double game_us;
    int64_t shown_us;
    bool tied = cs_index_game_time(index, cs_client_time_us(client), &game_us, &status->game_rate);
    status->shown_time = status->game_time = game_us / CS_SECOND;
    status->flags = (tied ? CAMSYNC_STATUS_TIED : 0) |
                    (tied && clock->exact && clock->follows_tie ? CAMSYNC_STATUS_GAME_CLOCK : 0);
    if (!cs_client_playing(client) || !cs_rewind_shown(rewind, cs_play_us(client), &shown_us))
        return;
    status->flags |= CAMSYNC_STATUS_REWIND;
    status->shown_time = (double)shown_us / CS_SECOND;
    status->rewind_speed = (double)rewind->speed / CS_RATE_ONE;
    status->rewind_end = rewind->end_us < CS_REWIND_OPEN ? (double)rewind->end_us / CS_SECOND : 0;
}

static void describe_feed(const camsync_client *client, camsync_status *status) {
    cs_name_copy(status->level, client->replica.room.level);
    status->unsent +=
        client->level_state == CS_LEVEL_SENDING || client->level_state == CS_LEVEL_UNNAMED;
    status->flags |= client->feed_on ? CAMSYNC_STATUS_FEED : 0;
    if (client->flags & CAMSYNC_OPEN_FEED && !(status->flags & CAMSYNC_STATUS_NO_FEED) &&
        strcmp(status->level, client->room_level_hash) != 0)
        status->flags |= CAMSYNC_STATUS_LEVEL_DUE;
}

int32_t camsync_get_status(camsync_client *client, camsync_status *status) {
    if (!client || CS_SIZED_CHECK(camsync_status, status, &client->error))
        return CS_E_INVALID;
    camsync_status own = {.epoch = client->source->epoch,
                          .rev = client->replica.room.rev,
                          .play_time = cs_client_time_us(client) / CS_SECOND,
                          .events_dropped = client->events.dropped};
    describe_game_clock(client, &own);
    client->source->ops->describe(client->source, &own);
    describe_feed(client, &own);
    /* A game whose struct ends at `reason` was built before there was such a state. */
    if (own.state == CAMSYNC_STATE_STALE && status->size <= offsetof(camsync_status, flags))
        own.state = CAMSYNC_STATE_RECONNECTING;
    return CS_SIZED_WRITE(status, &own);
}

int32_t camsync_next_record(camsync_client *client, const void **data, uint32_t *size) {
    cs_bytes bytes;
    if (!client)
        return CS_E_INVALID;
    if (!(client->flags & CAMSYNC_OPEN_RECORDS) || !data || !size)
        return cs_fail(&client->error, CS_E_INVALID,
                       "camsync_next_record needs CAMSYNC_OPEN_RECORDS, and no NULL");
    if (client->events.records.failed)
        return cs_fail_memory(&client->error);
    int32_t kind = cs_events_next_record(&client->events, &bytes);
    if (kind) {
        *data = bytes.data;
        *size = (uint32_t)bytes.size;
    }
    return kind;
}
