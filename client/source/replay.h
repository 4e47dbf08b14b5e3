/* A room played from a log, which may still be growing.
 *
 * Each record arrives when play time reaches its commit, as it did for a viewer with no lag. Going
 * back, or far on, starts from the nearest snapshot. At damage the replay warns and reads no more
 * until the next seek, so the cameras go on from the last sound record.
 */
#ifndef CS_REPLAY_H
#define CS_REPLAY_H

#include "client/source/source.h"
#include "proto/log.h"

/* Reads `file`, or config->log_data if that is NULL. The source owns the file, also if it cannot be
 * made; `close_file` may be NULL. Destroy `*source` unless it is NULL. Seek before playing. */
int cs_replay_open(const camsync_config *config, const cs_source *file,
                   void (*close_file)(void *context), cs_room_source **source, cs_error *error);
bool cs_is_replay(const cs_room_source *source);

/* Where the levels that a log names are found. `close` is called when the source is destroyed. */
typedef struct cs_replay_levels {
    void *context;
    int (*read)(void *context, const char *hash, cs_buffer *mesh, cs_error *error);
    void (*close)(void *context);
} cs_replay_levels;

void cs_replay_set_levels(cs_room_source *source, const cs_replay_levels *levels);
/* `feed` must outlive the source. It is refused if it is another match's. */
int cs_replay_set_feed(cs_room_source *source, cs_source feed, cs_error *error);

#endif
