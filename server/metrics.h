/* What the daemon counts beside the hub, and the page that Prometheus reads. */
#ifndef CS_METRICS_H
#define CS_METRICS_H

#include "server/hub/hub.h"

#include <stdio.h>

enum { CS_BUCKET_COUNT = 8 };

typedef struct cs_histogram {
    uint64_t buckets[CS_BUCKET_COUNT]; /* each holds what the one before does not */
    double seconds;
} cs_histogram;

typedef struct cs_nats_metrics {
    bool used, connected;
    uint64_t messages, probes, rooms_behind;
} cs_nats_metrics;

typedef struct cs_metrics {
    uint64_t bytes_sent, bytes_received; /* UDP and WebSocket payloads */
    uint64_t slots_reclaimed, connections_ignored;
    uint64_t sync_failures, logs_expired;
    cs_histogram loop_lag, log_sync;
    cs_nats_metrics nats;
} cs_metrics;

void cs_histogram_add(cs_histogram *histogram, double seconds);
void cs_metrics_print(FILE *out, const cs_metrics *metrics, const cs_hub_stats *hub);

#endif
