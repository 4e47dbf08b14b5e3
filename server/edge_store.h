/* An edge's store. Its logs are only copies, so they have no names in the data folder, are never
 * synced, and are gone once closed. */
#ifndef CS_EDGE_STORE_H
#define CS_EDGE_STORE_H

#include "server/hub/hub.h"

#include <sys/queue.h>

typedef struct cs_edge_store {
    int directory;
    LIST_HEAD(, cs_edge_file) files; /* newest first */
} cs_edge_store;

/* `copies` must outlive the files. */
cs_store cs_edge_store_use(cs_edge_store *copies, int directory);

#endif
