/* A store that keeps logs, feeds and levels in memory, for a hub that has no data folder. A log
 * that is replaced is freed, with its feed, once nothing has it open. */
#ifndef CS_HUB_MEMORY_STORE_H
#define CS_HUB_MEMORY_STORE_H

#include "server/hub/config.h"

/* Zeroed, it is empty. It must outlive the hub, and stay where it is. */
typedef struct cs_memory_store {
    struct cs_memory_file *files; /* those that have a name */
} cs_memory_store;

cs_store cs_memory_store_use(cs_memory_store *memory);
void cs_memory_store_free(cs_memory_store *memory);

#endif
