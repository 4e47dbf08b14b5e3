/* The client that directs the show: it sets up the cookbook's shots, and calls the running order.
 */
#ifndef CS_DEMO_DIRECTOR_H
#define CS_DEMO_DIRECTOR_H

#include "client/demo/cast.h"
#include "proto/record.h"

#define CS_DIRECTOR_NAME "demo"

typedef struct cs_demo_director {
    camsync_client *client;
    camsync_status status;
    double updated;  /* on the clock of cs_seconds */
    cs_buffer order; /* of cs_record: show.jsonl */
} cs_demo_director;

/* Returns with the cameras and the roster stored. Close it whether or not this succeeds. */
int cs_demo_director_open(cs_demo_director *director, const char *server, uint32_t flags,
                          const cs_cast *cast);
void cs_demo_director_close(cs_demo_director *director);

/* Queues the cameras and the roster. */
int cs_demo_director_set_up(cs_demo_director *director, const cs_cast *cast);
/* Queues a cue, for its own time, or for now if that is past. */
int cs_demo_director_call(cs_demo_director *director, const cs_record *cue);
/* Waits up to `seconds` for the daemon, and updates. */
int cs_demo_director_update(cs_demo_director *director, double seconds);
/* Fails if a change has been refused. */
int cs_demo_director_check(cs_demo_director *director);

static inline const cs_record *cs_cues(const cs_buffer *cues) {
    return (const cs_record *)(void *)cues->data;
}

static inline size_t cs_cue_count(const cs_buffer *cues) {
    return cues->size / sizeof(cs_record);
}

static inline double cs_cue_time(const cs_record *cue) {
    return (double)cue->time_us / CS_SECOND;
}

#endif
