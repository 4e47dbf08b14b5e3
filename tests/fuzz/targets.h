/* One target for each parser. libFuzzer and the sweeps run the same ones, from the same samples. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include "camsync.h"
#include "server/hub/hub.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct fuzz_target {
    const char *name;
    /* CS_OK if it made use of the input to its end; aborts if a promise is broken. */
    int (*run)(cs_bytes input);
    void (*sample)(cs_buffer *sample);
} fuzz_target;

/* Ends with NULL. */
extern const fuzz_target *const fuzz_targets[];
extern const fuzz_target fuzz_to_daemon, fuzz_to_client, fuzz_snapshot, fuzz_log, fuzz_feed,
    fuzz_feed_file, fuzz_mesh, fuzz_token, fuzz_cues, fuzz_track, fuzz_bvh, fuzz_obj, fuzz_gltf;

#define promise(condition)                                                                         \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : (fprintf(stderr, "%s:%d: broken: %s\n", __FILE__, __LINE__, #condition), abort()))

/* Runs a frame with a few players, and checks every camera's pose. */
int fuzz_frame(camsync_client *client, double dt);
/* Plays, seeks and solves a log. */
int fuzz_replay(cs_bytes log);

/* A hub on a clock of its own, with one room's log in memory. */
typedef struct fuzz_world {
    cs_hub *hub;
    int64_t now_us;
    uint8_t noise;
    cs_buffer files[8]; /* the room's log is the last one made */
    size_t file_count;
    cs_buffer feeds[8], level; /* a feed for each log; the last level uploaded */
    char level_hash[CS_NAME_SIZE];
} fuzz_world;

#define FUZZ_ROOM "test"
/* `log` may be empty. Close it whether or not this succeeds. */
int fuzz_world_open(fuzz_world *world, cs_bytes log);
void fuzz_world_close(fuzz_world *world);

/* A script of messages: each is a byte of `how`, then a blob. */
void fuzz_script_add(cs_buffer *script, uint8_t how, const cs_message *message);
/* The message as its lane carries it, with the next counter on the fast one. Free it. */
cs_buffer fuzz_script_wire(cs_bytes message, int lane, uint16_t *counter);

#endif
