/* The data folder: the hub's store, on real files, synced to disk off the loop. */
#ifndef CS_STORE_H
#define CS_STORE_H

#include "server/filename.h"
#include "server/metrics.h"

#include <uv.h>

typedef struct cs_folder cs_folder;

/* Makes the folder if need be, and locks it against another daemon. */
int cs_folder_open(uv_loop_t *loop, const char *path, cs_metrics *metrics, cs_folder **folder,
                   cs_error *error);
/* Once every file is closed. The loop then runs until all is synced, and frees the folder. */
void cs_folder_close(cs_folder *folder);

cs_store cs_folder_store(cs_folder *folder);
int cs_folder_descriptor(const cs_folder *folder);

typedef void cs_folder_visitor(void *context, const char *name, cs_file_kind kind,
                               const char *room);
/* Visits each log, archive, feed and level. It may be called on any thread. */
int cs_folder_each(const cs_folder *folder, cs_folder_visitor *visit, void *context,
                   cs_error *error);

#endif
