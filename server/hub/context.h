/* What every module of one hub shares: its configuration, the time, counters and work buffers. It
 * knows of no room and no session. */
#ifndef CS_HUB_CONTEXT_H
#define CS_HUB_CONTEXT_H

#include "server/hub/config.h"

typedef struct cs_context {
    cs_hub_config config;
    cs_relay relay;
    cs_keys keys;
    cs_hub_stats stats;
    int64_t now_us; /* read at each entry to the hub */

    uint64_t work;              /* the cost of all messages sent so far, roughly in bytes */
    uint64_t snapshot_bytes;    /* held for large snapshots that are on their way to joiners */
    int64_t snapshot_wanted_us; /* when a joiner last had to wait for some of those to be freed */
    uint32_t feed_count;        /* rooms that have a feed in memory */

    int64_t quiet_until_us; /* faults are only counted until then */
    uint64_t unreported_faults;
    cs_error write_fault; /* of the last write to a log, if that failed */
    int64_t write_fault_us;

    cs_buffer plain, wire, incoming, body; /* each is used within one call */
} cs_context;

/* Reads the clock into `now_us`. */
void cs_context_tick(cs_context *context);
/* Frees the work buffers that have grown beyond that many bytes. */
void cs_context_trim(cs_context *context, size_t most);

void cs_context_report(const cs_context *context, cs_severity severity, const char *room,
                       const char *text);
/* Reports an error that is the fault of a log or the disk, at most one a second. */
void cs_context_report_fault(cs_context *context, const char *room, const cs_error *error);
/* Counts `code` if it is an error, and returns it. */
int cs_context_count_refusal(cs_context *context, int code);

static inline bool cs_context_is_edge(const cs_context *context) {
    return context->relay.wanted;
}

/* Each refuses what this daemon, or that grant, does not allow. */
int cs_context_check_writable(const cs_context *context, cs_error *error);
int cs_grant_check_room(const cs_grant *grant, const char *room, cs_error *error);
/* For the feed and the level, which `what` names. */
int cs_context_check_reads_feed(const cs_context *context, const cs_grant *grant, const char *what,
                                cs_error *error);
int cs_context_check_publishes(const cs_context *context, const cs_grant *grant, const char *what,
                               cs_error *error);

#endif
