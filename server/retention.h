/* Deletes old logs and archives, each with its feed, and old levels; but nothing that a room in
 * use has. A log and its feed count as one file, as new as the newer of the two. */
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
