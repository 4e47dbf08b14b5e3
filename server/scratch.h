/* An edge's store. Its logs are only copies, so they have no names in the data folder, are never
 * synced, and are gone once closed. */
#ifndef CS_SCRATCH_H
#define CS_SCRATCH_H

#include "server/hub/hub.h"

#include <sys/queue.h>

typedef struct cs_scratch {
    int directory;
    LIST_HEAD(, cs_scratch_file) files; /* newest first */
} cs_scratch;

/* `scratch` must outlive the files. */
cs_store cs_scratch_store(cs_scratch *scratch, int directory);

#endif
