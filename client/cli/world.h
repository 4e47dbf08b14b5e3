/* What a command has in place of a game: players from tracks and clips, and walls from a level. */
#ifndef CS_WORLD_H
#define CS_WORLD_H

#include "client/cli/options.h"
#include "client/formats/playback.h"
#include "client/include/camsync_level.h"

/* All of it is in camsync's own axes, whatever --axes says that the files are in. */
typedef struct cs_world {
    cs_buffer motions;    /* of cs_motion */
    camsync_level *level; /* NULL without --level */
} cs_world;

/* Reads --track, --player and --level. Close it whether or not this succeeds. */
int cs_world_open(cs_world *world, const cs_options *options);
void cs_world_close(cs_world *world);

/* Reads a mesh. glTF names its own axes, and an OBJ file is in those given. */
int cs_world_read_level(const char *path, int32_t axes, camsync_level **level);

static inline size_t cs_world_count(const cs_world *world) {
    return world->motions.size / sizeof(cs_motion);
}

static inline cs_motion *cs_world_motions(const cs_world *world) {
    return (cs_motion *)(void *)world->motions.data;
}

/* The game time at which the last track or clip ends, leaving out repeats; 0 if there is none. */
double cs_world_end(const cs_world *world);

/* How far one client has got in each of the world's motions. It starts zeroed. */
typedef struct cs_world_cursors {
    cs_playback *playbacks;
    bool no_history; /* as in cs_playback */
    double ahead;    /* seconds of samples to put beyond the instant shown */
} cs_world_cursors;

/* Puts the timed samples that the client needs to show `game_time`. */
int cs_world_put(const cs_world *world, cs_world_cursors *cursors, camsync_client *client,
                 double game_time);
void cs_world_cursors_free(cs_world_cursors *cursors);

#endif
