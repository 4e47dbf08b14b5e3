/* The bodies that show a room: its state, its log, and its log as cues. */
#ifndef CS_DOWNLOADS_H
#define CS_DOWNLOADS_H

#include "server/http/body.h"
#include "server/hub/hub.h"

/* Which room a request is about, with what right, and in which axes its positions are. */
typedef struct cs_room_access {
    cs_hub *hub;
    cs_grant grant;
    char room[CS_NAME_SIZE];
    int32_t axes;
} cs_room_access;

/* Each gives NULL when out of memory. Any other error comes with the first piece. */
cs_body *cs_room_body(cs_worker *worker, const cs_room_access *access);
cs_body *cs_log_body(cs_worker *worker, const cs_room_access *access);
cs_body *cs_cues_body(cs_worker *worker, const cs_room_access *access);

#endif
