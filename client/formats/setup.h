/* A set-up: a room's rails, cameras and program, in a form that another room can take.
 *
 * It is a cue sheet with every cue at time 0. Players are given by their names on the roster, since
 * ids differ from one night to the next, and a camera has only what is not at its default.
 *
 * These functions read a room and make text or requests; the caller does the sending. `requests`
 * receives encoded records, each as a blob, and `warnings` a line for each warning. */
#ifndef CS_SETUP_H
#define CS_SETUP_H

#include "client/formats/lines.h"
#include "proto/room.h"

/* Appends the set-up to `text`, with positions in `axes`. */
int cs_setup_save(const cs_room *room, int32_t axes, cs_buffer *text, cs_buffer *warnings,
                  cs_error *error);

/* Someone who plays another's part. */
typedef struct cs_understudy {
    char absent[CS_NAME_SIZE]; /* a name in the set-up */
    uint64_t id;
} cs_understudy;

typedef struct cs_setup_options {
    int32_t axes;
    const cs_understudy *understudies;
    size_t understudy_count;
} cs_setup_options;

/* Makes the requests that set `room` up. Each camera in the text is set whole; others are left
 * alone. A player whom the roster lacks is left out, with a warning. Roster cues in the text are
 * not sent: they give names to the ids in its other cues. After a failure, send nothing. */
int cs_setup_load(cs_bytes text, const cs_room *room, cs_setup_options options, cs_buffer *requests,
                  cs_buffer *warnings, cs_fault *fault);

/* Makes a set that points `camera` at the player `to` wherever it has `from`. False if it has none.
 */
bool cs_setup_retarget(const cs_camera *camera, uint64_t from, uint64_t to, cs_record *set);

#endif
