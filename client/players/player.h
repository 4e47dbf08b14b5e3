/* One player, from frame to frame.
 *
 * A player is read in one of two ways. With timed samples and a game time, any instant can be read
 * from its history. Otherwise only this frame and the one before are known, with a straight line
 * between them: for an untimed player, the samples as they were put; for a timed one, its history
 * at an instant that the player keeps for itself, one step behind its newest sample.
 */
#ifndef CS_PLAYER_H
#define CS_PLAYER_H

#include "client/players/history.h"

/* An instant, in both of those ways. */
typedef struct cs_instant {
    double time;  /* game time, where the frame has one */
    double share; /* of the way from the frame before to this one */
} cs_instant;

typedef struct cs_players_frame {
    double dt;        /* game seconds since the frame before */
    bool has_time;    /* the next three are set */
    bool rewound;     /* an instant replay is on */
    double live_time; /* the game's present */
    double time;      /* the instant shown, which is the present but in an instant replay */
    double history;   /* seconds before the present that are kept for instant replays */
    bool drop_unput;  /* a player that was not put since the frame before is removed */
} cs_players_frame;

typedef enum { CS_READ_NOTHING, CS_READ_FRAMES, CS_READ_OWN_CLOCK, CS_READ_GAME_TIME } cs_reading;

/* Zeroed but for its id, it has had no sample. */
typedef struct cs_player {
    uint64_t id;
    cs_reading reading; /* in this frame */
    bool timed;         /* the last sample put */
    bool put;           /* since the last frame */
    bool fresh;         /* a timed sample with a new time has been put since the last frame */
    bool removing;      /* the game has removed it since the last frame */
    bool removed;       /* the game removed it earlier, and has not put it since */
    bool skipped;       /* the game has gone to another time since the last sample shown */
    uint32_t warps;
    cs_history history;
    cs_sample newest;    /* untimed: as last put */
    cs_sample frames[2]; /* untimed: in the frame before, and in this one */
    double clock[2];     /* timed, with no game time: the same two instants */
    double behind;       /* seconds that `clock` has yet to make up */
} cs_player;

/* False when out of memory. It takes effect at the next frame. */
bool cs_player_put(cs_player *player, const camsync_player_ex *sample);
/* Starts a frame. Samples before `needed_from`, a game time, are let go. Returns false when the
 * player has gone, and nothing of it need be kept. */
bool cs_player_step(cs_player *player, const cs_players_frame *frame, double needed_from);

/* False if the player is absent. */
bool cs_player_bracket(const cs_player *player, cs_instant at, cs_query query, cs_bracket *bracket);
/* Of the way between two instants, the first share after `share` that has a sample; or 1. */
double cs_player_next_sample(const cs_player *player, cs_instant from, cs_instant to, double share);
/* The latest game time, up to `time`, about which a sample still to come will change nothing. */
double cs_player_settled_time(const cs_player *player, double time);

#endif
