#include "server/hub/snapshots.h"

#include <assert.h>
#include <stdlib.h>

#define SMALL_KEPT_US (250 * CS_MS)
/* A large snapshot is dear to make, so it serves this long, and the log supplies what came since.
 */
#define LARGE_KEPT_US CS_SECOND
enum { HELD_BYTES_MAX = 32 << 20, LARGE_LOG_BYTES = 128 << 10 };

static bool is_large(const cs_shared_snapshot *snapshot) {
    return snapshot->bytes.size > CS_SNAPSHOT_LARGE;
}

void cs_shared_snapshot_release(cs_shared_snapshot *snapshot, cs_context *context) {
    if (!snapshot || --snapshot->users)
        return;
    if (is_large(snapshot)) {
        assert(context->snapshot_bytes >= snapshot->bytes.size);
        context->snapshot_bytes -= snapshot->bytes.size;
    }
    cs_buffer_free(&snapshot->bytes);
    free(snapshot);
}

void cs_snapshot_cache_drop(cs_snapshot_cache *cache, cs_context *context, bool even_if_recent) {
    bool joiners_wait = context->now_us - context->snapshot_wanted_us < LARGE_KEPT_US;
    if (!cache->last ||
        (!even_if_recent && cache->large && (cache->last->users > 1 || joiners_wait)))
        return;
    cs_shared_snapshot_release(cache->last, context);
    cache->last = NULL;
}

bool cs_snapshots_have_room(cs_context *context) {
    if (context->snapshot_bytes < HELD_BYTES_MAX)
        return true;
    context->snapshot_wanted_us = context->now_us;
    return false;
}

static bool serves(const cs_shared_snapshot *snapshot, const cs_journal *journal, int64_t play_us,
                   int64_t min_delay_us) {
    if (!snapshot || snapshot->min_delay_us != min_delay_us || play_us < snapshot->play_us)
        return false;
    if (snapshot->log_size == journal->size && play_us < snapshot->until_us)
        return true;
    return is_large(snapshot) && play_us < snapshot->play_us + LARGE_KEPT_US &&
           journal->size - snapshot->log_size < LARGE_LOG_BYTES;
}

static int encode(cs_shared_snapshot *snapshot, cs_journal *journal, int64_t limit_us,
                  cs_error *error) {
    cs_room room = {0};
    int result = cs_journal_state(journal, snapshot->play_us, limit_us, &room,
                                  &snapshot->place.offset, error);
    if (!result)
        cs_snapshot_encode(&room, &snapshot->bytes);
    snapshot->place.rev = room.rev;
    snapshot->log_size = journal->size;
    snapshot->until_us = snapshot->play_us + SMALL_KEPT_US;
    if (cs_room_due(&room, snapshot->until_us))
        snapshot->until_us = room.queue[room.queue_first].time_us;
    cs_room_free(&room);
    return snapshot->bytes.failed ? cs_fail_memory(error) : result;
}

int cs_snapshot_cache_get(cs_snapshot_cache *cache, cs_context *context, cs_journal *journal,
                          int64_t play_us, int64_t limit_us, int64_t min_delay_us,
                          cs_shared_snapshot **snapshot, cs_error *error) {
    if (!serves(cache->last, journal, play_us, min_delay_us)) {
        cs_snapshot_cache_drop(cache, context, true);
        if (cache->large && !cs_snapshots_have_room(context))
            return 0;
        cs_shared_snapshot *made = cache->last = malloc(sizeof *made);
        if (!made)
            return cs_fail_memory(error);
        *made = (cs_shared_snapshot){.users = 1, .play_us = play_us, .min_delay_us = min_delay_us};
        int result = encode(made, journal, limit_us, error);
        cache->large = is_large(made);
        context->snapshot_bytes += cache->large ? made->bytes.size : 0;
        context->work += made->bytes.size;
        if (result) {
            cs_snapshot_cache_drop(cache, context, true);
            return result;
        }
    }
    *snapshot = cache->last;
    cache->last->users++;
    return 1;
}
