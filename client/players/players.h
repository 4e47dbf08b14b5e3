/* The players that a game has put, and the scene that the solver reads from them.
 *
 * Puts and removals take effect when the next frame starts. Everything here is in camsync's own
 * axes. Nothing allocates but a new player, and a history that has to grow.
 */
#ifndef CS_PLAYERS_H
#define CS_PLAYERS_H

#include "client/players/player.h"

enum { CS_PLAYERS_MAX = 4096 };

typedef struct cs_players cs_players;

cs_players *cs_players_create(void);
void cs_players_destroy(cs_players *players);

/* Refuses a sample that is not finite, and keeps the one before. */
int cs_players_put(cs_players *players, const camsync_player_ex *sample, cs_error *error);
int cs_players_remove(cs_players *players, uint64_t id, cs_error *error);
/* Forgets every player at once, with its history. */
void cs_players_clear(cs_players *players);
/* After a seek: no player is shown between a timed sample that it had and its next. */
void cs_players_skip(cs_players *players);

/* Starts a frame. Samples before `needed_from`, a game time, are let go. */
void cs_players_step(cs_players *players, const cs_players_frame *frame, double needed_from);

/* What this frame knows of the players that it reads by game time. */
typedef struct cs_players_times {
    bool any;
    double earliest; /* of their samples */
    double settled;  /* up to when samples that are still to come change nothing */
} cs_players_times;

cs_players_times cs_players_timing(const cs_players *players);

/* A player at this frame's own instant. */
typedef struct cs_shown_player {
    const cs_player *player;
    cs_sample sample;
    bool warped; /* since the frame before */
} cs_shown_player;

/* The players that are present in this frame, in the order in which they came. */
uint32_t cs_players_count(const cs_players *players);
/* False, with `sample` unset, for one whose history has been started afresh since the frame began.
 */
bool cs_players_at(const cs_players *players, uint32_t index, cs_shown_player *shown);

/* The mean distance that its bones have gone since the frame before; 0 for a flagged warp. */
double cs_players_moved(const cs_players *players, const cs_shown_player *shown);

/* A scene for one step of following, between two instants. */
typedef struct cs_players_scene {
    cs_scene scene;
    cs_players *players;
    cs_instant from, to;
} cs_players_scene;

cs_players_scene cs_players_between(cs_players *players, cs_walls walls, cs_instant from,
                                    cs_instant to);

#endif
