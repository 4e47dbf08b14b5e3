/* Hands a motion to a client as a game would: its own samples, each once, with their times.
 *
 * The library reads a frame off between samples, so it is kept one sample ahead of the instant
 * shown. When that instant jumps, as it does at the start, in a rewind or on a new map, the player
 * is begun again with the seconds that lead up to it. */
#ifndef CS_PLAYBACK_H
#define CS_PLAYBACK_H

#include "client/formats/motion.h"

/* How far one client has got in one motion. Zeroed, it has had nothing. */
typedef struct cs_playback {
    bool started;
    bool no_history; /* set it to begin with only the sample that the first frame needs */
    bool finished;   /* the last sample has been put */
    uint64_t next;   /* the index of the sample to put next */
    double shown;    /* the game time last asked for */
    double reached;  /* the time of the last sample put */
} cs_playback;

/* Puts what the library needs to show any game time from `shown` to `shown + ahead`. The client is
 * in camsync's own axes. Returns 0, or the error of camsync_put_player_ex. */
int32_t cs_playback_put_ahead(cs_playback *playback, const cs_motion *motion,
                              camsync_client *client, double shown, double ahead);

static inline int32_t cs_playback_put(cs_playback *playback, const cs_motion *motion,
                                      camsync_client *client, double game_time) {
    return cs_playback_put_ahead(playback, motion, client, game_time, 0);
}

#endif
