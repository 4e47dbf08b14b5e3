/* A whole client, which only client/api and client/frame see.
 *
 * Records come from the source, and wait in the replica until play time reaches them. The table of
 * cameras turns the replica, this client's prediction and the correction of late changes into a
 * shot for each camera, and the shots are solved against the players. update.c has the order of a
 * frame.
 */
#ifndef CS_CLIENT_H
#define CS_CLIENT_H

#include "camsync_level.h"
#include "client/frame/cameras.h"
#include "client/frame/events.h"
#include "client/frame/game_clock.h"
#include "client/frame/roster.h"
#include "client/frame/tying.h"
#include "client/replica/replica.h"
#include "client/source/source.h"

/* The game's cast, in the engine's axes. */
typedef struct cs_engine_cast {
    int32_t axes;
    camsync_cast_fn cast;
    void *user;
} cs_engine_cast;

struct camsync_client {
    cs_error error;
    int32_t axes;
    uint32_t flags; /* CAMSYNC_OPEN_ */

    cs_room_source *source;
    cs_replica replica;
    cs_cameras cameras;
    cs_game_clock game_clock;
    bool sought; /* since the last update */
    cs_events events;
    uint64_t takes_played; /* by anyone; those inside a snapshot are not counted */

    uint64_t last_ticket;
    uint64_t reset_ticket; /* of a reset that has no answer yet, or 0 */
    int64_t deadline_us;   /* how long a request may take to be stored, or 0 */

    /* For a game server. Each epoch is the one that its neighbour was last sent to. */
    int64_t look_ahead_us;
    cs_tying tying;
    uint64_t tying_epoch;
    cs_roster_goal roster;
    uint64_t roster_epoch;
    enum { CS_LEVEL_UNSET, CS_LEVEL_SENDING, CS_LEVEL_UNNAMED, CS_LEVEL_NAMED } level_state;
    char level_hash[CS_NAME_SIZE];
    uint64_t level_epoch;
    bool ticks;                 /* the game has called camsync_tie_clock */
    double ticked_us;           /* its game time at the last call */
    cs_buffer unpublished;      /* an array of cs_feed_sample */
    cs_buffer published_ids[2]; /* sorted arrays: those put for the last update, and a spare */

    /* For a client that reads the feed. */
    cs_feed_cursor feed_cursor;
    bool feed_on, feed_failed;
    camsync_level *room_level; /* may be NULL */
    char room_level_hash[CS_NAME_SIZE];

    double history;   /* seconds of samples to keep */
    cs_timing timing; /* which owns the players */
    cs_program program;
    cs_engine_cast walls;
    cs_walls walls_in_own_axes;
};

static inline bool cs_client_playing(const camsync_client *client) {
    return client->source->playhead.playing;
}

static inline double cs_client_time_us(const camsync_client *client) {
    return client->source->playhead.us;
}

/* Play time, to the nearest microsecond. */
static inline int64_t cs_play_us(const camsync_client *client) {
    return cs_playhead_us(&client->source->playhead);
}

/* See cs_game_clock_shown_at. */
static inline bool cs_game_clock_at(const camsync_client *client, double room_us, double *shown) {
    return cs_game_clock_shown_at(&client->game_clock, client->source, &client->replica.room,
                                  room_us, shown);
}

/* An event at play time. The rest of it is the caller's to fill in. */
static inline camsync_event *cs_client_event(camsync_client *client, int32_t type, const char *name,
                                             const cs_error *cause) {
    return cs_events_add(&client->events, type, name, cs_client_time_us(client), cause);
}

#endif
