/* The snapshots that joiners are sent. A room keeps the last one made, which serves a crowd that
 * joins at once. A large one is shared by all who are still receiving it, and the bytes held for
 * large ones are capped across the hub: beyond the cap, a joiner waits. */
#ifndef CS_HUB_SNAPSHOTS_H
#define CS_HUB_SNAPSHOTS_H

#include "server/hub/context.h"
#include "server/hub/journal.h"

enum { CS_SNAPSHOT_LARGE = 32 << 10 /* bytes */ };

typedef struct cs_shared_snapshot {
    uint32_t users;
    cs_place place; /* where its receiver goes on in the log */
    uint64_t log_size;
    int64_t play_us, until_us; /* no record takes effect in between */
    int64_t min_delay_us;
    cs_buffer bytes;
} cs_shared_snapshot;

/* Zeroed, it is empty. */
typedef struct cs_snapshot_cache {
    cs_shared_snapshot *last;
    bool large; /* the last one made was large, even if it has since been dropped */
} cs_snapshot_cache;

/* 1 and the room at `play_us`, with no record committed after `limit_us`, for the caller to
 * release; 0 if the joiner must wait; or an error. */
int cs_snapshot_cache_get(cs_snapshot_cache *cache, cs_context *context, cs_journal *journal,
                          int64_t play_us, int64_t limit_us, int64_t min_delay_us,
                          cs_shared_snapshot **snapshot, cs_error *error);
/* Drops the kept snapshot, unless `even_if_recent` is false and a large one may still serve. */
void cs_snapshot_cache_drop(cs_snapshot_cache *cache, cs_context *context, bool even_if_recent);

/* Takes NULL. */
void cs_shared_snapshot_release(cs_shared_snapshot *snapshot, cs_context *context);
/* Whether more bytes may be held for large snapshots. If not, it notes that a joiner waits. */
bool cs_snapshots_have_room(cs_context *context);

#endif
