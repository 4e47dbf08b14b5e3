/* Deletes old logs and archives, but never the log of a room in use. */
#ifndef CS_RETENTION_H
#define CS_RETENTION_H

#include "server/store.h"

typedef struct cs_retention cs_retention;

/* A limit of 0 is none. NULL when out of memory. */
cs_retention *cs_retention_start(uv_loop_t *loop, cs_folder *folder, const cs_hub *hub,
                                 double most_seconds, double most_bytes, cs_metrics *metrics);
/* It touches neither the hub nor the folder again; the loop frees it. */
void cs_retention_stop(cs_retention *self);

#endif
