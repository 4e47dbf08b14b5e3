/* What the npm package calls: the public headers, and this folder's few functions for what
 * JavaScript cannot do through them. tools/wasm_abi.py reads this file for the constants,
 * signatures and layouts. An error's cause is in camsync_last_error(NULL). */
#ifndef CS_WASM_GLUE_H
#define CS_WASM_GLUE_H

#include "client/include/camsync.h"
#include "client/include/camsync_direct.h"
#include "client/include/camsync_level.h"

/* memory.c */
void *cs_wasm_allocate(uint32_t bytes);
void cs_wasm_free(void *memory);

/* Bytes for the caller to free with cs_wasm_free. */
typedef struct cs_wasm_bytes {
    void *data;
    uint32_t length;
} cs_wasm_bytes;

/* walls.c: what to give camsync_set_walls. The game's function takes the client as its `user`. */
camsync_cast_fn cs_wasm_game_cast(void);
camsync_cast_fn cs_wasm_level_cast(void);

/* socket.c: what socket.ts has waiting. */
enum {
    CAMSYNC_SOCKET_IDLE,
    CAMSYNC_SOCKET_CONNECTED,
    CAMSYNC_SOCKET_MESSAGE,
    CAMSYNC_SOCKET_CLOSED
};

/* listing.c */
typedef struct cs_wasm_log_entry {
    int32_t kind; /* CAMSYNC_CHANGE_, or 5 for a cancel */
    uint64_t rev;
    uint64_t id; /* of a roster entry's player, or the revision that a cancel withdraws */
    double time;
    char name[CAMSYNC_NAME_SIZE];
} cs_wasm_log_entry;

/* Gives an array of entries, one for each record. */
int32_t cs_wasm_list_log(const void *log, uint32_t size, cs_wasm_bytes *entries);

/* cues.c. Makes a cue sheet into a log. The sheet may name the players of this roster. */
int32_t cs_wasm_compile_cues(const void *text, uint32_t size, int32_t axes, const uint64_t *ids,
                             const char *const *names, uint32_t count, cs_wasm_bytes *log);
/* Schedules a sheet's cues in the client's room, with its time 0 as now. Returns how many. */
int32_t cs_wasm_submit_cues(camsync_client *client, const void *text, uint32_t size);
int32_t cs_wasm_save_setup(const camsync_client *client, cs_wasm_bytes *text);
/* Gives a line for each warning. */
int32_t cs_wasm_load_setup(camsync_client *client, const void *text, uint32_t size,
                           cs_wasm_bytes *warnings);

/* motion.c: a track or a BVH clip, as one motion for each of its players. */
typedef struct cs_track cs_wasm_motions;

typedef struct cs_wasm_motion_options {
    const char *name; /* of the file, for warnings, and to tell a clip by */
    uint64_t player;  /* whom a clip plays */
    int32_t axes;     /* CAMSYNC_AXES_, of a track */
    int32_t loop;
} cs_wasm_motion_options;

enum { CAMSYNC_PLAYBACK_SIZE = 64 };

int32_t cs_wasm_motions_read(const void *text, uint32_t size, const cs_wasm_motion_options *options,
                             cs_wasm_motions **motions, cs_wasm_bytes *warnings);
void cs_wasm_motions_close(cs_wasm_motions *motions);
double cs_wasm_motions_end(const cs_wasm_motions *motions);
/* CAMSYNC_E_NOT_FOUND past the last. */
int32_t cs_wasm_motion_id(const cs_wasm_motions *motions, uint32_t index, uint64_t *id);
/* Gives the client the samples that it needs to show `game_time`. `playback` is
 * CAMSYNC_PLAYBACK_SIZE bytes, at first zero, that say how far this client has got. */
int32_t cs_wasm_motion_put(const cs_wasm_motions *motions, uint32_t index, void *playback,
                           camsync_client *client, double game_time);
/* 1 and the player, or 0 while it is absent. */
int32_t cs_wasm_motion_at(const cs_wasm_motions *motions, uint32_t index, double game_time,
                          camsync_player_ex *player);

#endif
