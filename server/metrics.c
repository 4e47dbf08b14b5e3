#include "server/metrics.h"

#include <inttypes.h>

/* The last bucket has no bound. */
static const double bounds[CS_BUCKET_COUNT - 1] = {0.001, 0.005, 0.02, 0.1, 0.5, 1, 5};

void cs_histogram_add(cs_histogram *histogram, double seconds) {
    size_t bucket = 0;
    while (bucket < CS_BUCKET_COUNT - 1 && seconds > bounds[bucket])
        bucket++;
    histogram->buckets[bucket]++;
    histogram->seconds += seconds;
}

static void print_heading(FILE *out, const char *name, const char *type, const char *help) {
    fprintf(out, "# HELP camsync_%s %s\n# TYPE camsync_%s %s\n", name, help, name, type);
}

static void print_number(FILE *out, const char *name, const char *type, uint64_t value,
                         const char *help) {
    print_heading(out, name, type, help);
    fprintf(out, "camsync_%s %" PRIu64 "\n", name, value);
}

static void print_histogram(FILE *out, const char *name, const cs_histogram *histogram,
                            const char *help) {
    uint64_t count = 0;
    print_heading(out, name, "histogram", help);
    for (size_t i = 0; i < CS_BUCKET_COUNT - 1; i++) {
        count += histogram->buckets[i];
        fprintf(out, "camsync_%s_bucket{le=\"%g\"} %" PRIu64 "\n", name, bounds[i], count);
    }
    count += histogram->buckets[CS_BUCKET_COUNT - 1];
    fprintf(out, "camsync_%s_bucket{le=\"+Inf\"} %" PRIu64 "\n", name, count);
    fprintf(out, "camsync_%s_sum %.6f\n", name, histogram->seconds);
    fprintf(out, "camsync_%s_count %" PRIu64 "\n", name, count);
}

static void print_refusals(FILE *out, const cs_hub_stats *hub) {
    print_heading(out, "refusals_total", "counter", "Changes and joins refused, by cause.");
    for (int i = 1; i < CS_ERROR_COUNT; i++)
        fprintf(out, "camsync_refusals_total{cause=\"%s\"} %" PRIu64 "\n", cs_error_name(-i),
                hub->refusals[i]);
}

static void print_nats(FILE *out, const cs_nats_metrics *nats) {
    print_number(out, "nats_connected", "gauge", nats->connected, "1 while NATS is in reach.");
    print_number(out, "nats_rooms_behind", "gauge", nats->rooms_behind,
                 "Rooms that an origin has yet to publish, or an edge to catch up with.");
    print_number(out, "nats_messages_total", "counter", nats->messages,
                 "Messages that an origin has stored in the stream, or an edge received from it.");
    print_number(out, "nats_probes_total", "counter", nats->probes,
                 "Clock probes that an origin has answered, or an edge has had answered.");
}

void cs_metrics_print(FILE *out, const cs_metrics *metrics, const cs_hub_stats *hub) {
    print_number(out, "viewers", "gauge", hub->viewers, "Clients connected, of any role.");
    print_number(out, "rooms", "gauge", hub->rooms, "Rooms in memory.");
    print_number(out, "changes_total", "counter", hub->changes, "Changes stored.");
    print_number(out, "snapshots_total", "counter", hub->snapshots, "Snapshots sent to clients.");
    print_number(out, "feed_packets_total", "counter", hub->feed_packets,
                 "Packets of the feed taken from publishers.");
    print_number(out, "feed_skips_total", "counter", hub->feed_skips,
                 "Times that a reader of the feed was behind, and lost samples.");
    print_refusals(out, hub);
    print_number(out, "sent_bytes_total", "counter", metrics->bytes_sent,
                 "UDP and WebSocket payload sent to clients.");
    print_number(out, "received_bytes_total", "counter", metrics->bytes_received,
                 "UDP and WebSocket payload received from clients.");
    print_number(out, "slots_reclaimed_total", "counter", metrics->slots_reclaimed,
                 "Stale UDP connections ended to make way for new ones.");
    print_number(out, "connections_ignored_total", "counter", metrics->connections_ignored,
                 "Attempts to connect that found every slot taken.");
    print_histogram(out, "loop_lag_seconds", &metrics->loop_lag,
                    "Time that one turn of the event loop kept new input waiting.");
    print_histogram(out, "log_sync_seconds", &metrics->log_sync,
                    "Time taken to sync a log to disk.");
    print_number(out, "log_sync_failures_total", "counter", metrics->sync_failures,
                 "Syncs that the disk refused.");
    print_number(out, "logs_expired_total", "counter", metrics->logs_expired,
                 "Files deleted by retention.");
    if (metrics->nats.used)
        print_nats(out, &metrics->nats);
}
