#include "server/daemon.h"

#include "server/diagnostics.h"
#include "server/edge_store.h"
#include "server/host.h"
#include "server/http/http.h"
#include "server/keyfile.h"
#include "server/nats/nats.h"
#include "server/notify.h"
#include "server/osc/osc.h"
#include "server/retention.h"
#include "server/steady_clock.h"

#include <math.h>
#include <sodium.h>

static const int handled_signals[] = {SIGINT, SIGTERM, SIGHUP};
enum { SIGNAL_COUNT = sizeof handled_signals / sizeof *handled_signals };

/* A part is NULL unless it has been opened. */
typedef struct daemon_parts {
    cs_options *options;
    uv_loop_t loop;
    uv_prepare_t before_sleep;
    uv_check_t after_input;
    uv_timer_t alarm;
    uv_signal_t signals[SIGNAL_COUNT];
    uint64_t woke_ms;
    cs_metrics metrics;
    cs_folder *folder;
    cs_steady_clock clock;
    cs_hub *hub;
    cs_host *host;
    cs_http *http;
    cs_osc *osc;
    cs_nats *nats;
    cs_edge_store copies;
    cs_retention *retention;
} daemon_parts;

static int64_t now_us(void *context) {
    (void)context;
    return (int64_t)(uv_hrtime() / 1000);
}

static int64_t unix_us(void *context) {
    struct timespec now;
    (void)context;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * CS_SECOND + now.tv_nsec / 1000;
}

static void fill_random(void *context, void *bytes, size_t size) {
    (void)context;
    randombytes_buf(bytes, size);
}

static void report(void *context, cs_severity severity, const char *room, const char *text) {
    (void)context;
    cs_say(severity, room, "%s", text);
}

/* Waking the loop is all that it is for. */
static void on_alarm(uv_timer_t *alarm) {
    (void)alarm;
}

/* The loop's time is still that at which it woke. */
static void after_input(uv_check_t *check) {
    ((daemon_parts *)check->loop->data)->woke_ms = uv_now(check->loop);
}

/* All that a turn's input and timers brought about leaves together. */
static void before_sleep(uv_prepare_t *prepare) {
    daemon_parts *self = prepare->loop->data;
    cs_steady_clock_check(&self->clock, now_us(NULL), unix_us(NULL));
    int64_t wait_us = cs_hub_flush(self->hub);
    if (cs_host_flush(self->host) || wait_us < 0)
        wait_us = 0;
    uv_update_time(&self->loop);
    uv_timer_start(&self->alarm, on_alarm, ((uint64_t)wait_us + 999) / 1000, 0);
    cs_histogram_add(&self->metrics.loop_lag, (double)(uv_now(&self->loop) - self->woke_ms) / 1000);
    cs_host_gather(self->host, wait_us);
}

static void reload_keys(daemon_parts *self) {
    cs_keys keys;
    cs_error error;
    if (!self->options->key) {
        cs_say(CS_INFO, NULL, "SIGHUP: there is no key file to read again");
    } else if (cs_keyfile_read(self->options->key, &keys, &error)) {
        cs_say(CS_FAULT, NULL, "keeping the old keys: %s", error.text);
    } else {
        cs_hub_set_keys(self->hub, &keys);
        cs_say(CS_INFO, NULL, "reloaded %u key%s", keys.count, keys.count == 1 ? "" : "s");
    }
    sodium_memzero(&keys, sizeof keys);
}

static void on_signal(uv_signal_t *handle, int number) {
    if (number == SIGHUP) {
        reload_keys(handle->loop->data);
        return;
    }
    cs_say(CS_INFO, NULL, "stopping on %s", number == SIGINT ? "SIGINT" : "SIGTERM");
    cs_notify("STOPPING=1");
    uv_stop(handle->loop);
}

static int open_loop(daemon_parts *self, cs_error *error) {
    int failure = uv_loop_init(&self->loop);
    if (failure)
        return cs_fail(error, CS_E_LIMIT, "cannot make an event loop: %s", uv_strerror(failure));
    self->loop.data = self;
    uv_prepare_init(&self->loop, &self->before_sleep);
    uv_check_init(&self->loop, &self->after_input);
    uv_timer_init(&self->loop, &self->alarm);
    for (size_t i = 0; i < SIGNAL_COUNT; i++) {
        uv_signal_init(&self->loop, &self->signals[i]);
        uv_signal_start(&self->signals[i], on_signal, handled_signals[i]);
    }
    return CS_OK;
}

static int open_hub(daemon_parts *self, const cs_keys *keys, cs_error *error) {
    int status =
        cs_folder_open(&self->loop, self->options->data, &self->metrics, &self->folder, error);
    if (status)
        return status;
    cs_store store = self->options->edge
                         ? cs_edge_store_use(&self->copies, cs_folder_descriptor(self->folder))
                         : cs_folder_store(self->folder);
    cs_steady_clock_open(&self->clock, cs_folder_descriptor(self->folder), now_us(NULL),
                         unix_us(NULL));
    self->hub = cs_hub_create(
        &(cs_hub_config){.store = store,
                         .limits = self->options->limits,
                         .now_us = now_us,
                         .unix_us = unix_us,
                         .random = fill_random,
                         .report = report,
                         .feed_bytes = (uint64_t)fmin(self->options->feed_bytes, 0x1p62),
                         .steady_lead_us = self->clock.lead_us});
    if (!self->hub)
        return cs_fail_memory(error);
    if (self->options->key)
        cs_hub_set_keys(self->hub, keys);
    return CS_OK;
}

static int open_routes(daemon_parts *self, cs_error *error) {
    cs_options *options = self->options;
    int status = cs_host_open(&self->loop, self->hub, &options->listen, options->limits.viewers,
                              &self->metrics, &self->host, error);
    if (!status && cs_address_given(&options->http))
        status = cs_http_open(&self->loop, self->hub, options, &self->metrics, &self->http, error);
    if (!status && cs_address_given(&options->osc))
        status = cs_osc_open(&self->loop, self->hub, options, &self->osc, error);
    return status;
}

static void recover_log(void *hub, const char *name, cs_file_kind kind, const char *room) {
    cs_error error;
    if (kind == CS_FILE_LOG && cs_hub_recover(hub, room, &error) < 0)
        cs_say(CS_FAULT, room, "%s: %s", name, error.text);
}

static int start_retention(daemon_parts *self, cs_error *error) {
    double seconds = self->options->retain_seconds, bytes = self->options->retain_bytes;
    if (seconds == 0 && bytes == 0)
        return CS_OK;
    self->retention =
        cs_retention_start(&self->loop, self->folder, self->hub, seconds, bytes, &self->metrics);
    return self->retention ? CS_OK : cs_fail_memory(error);
}

static int start(daemon_parts *self, cs_error *error) {
    cs_keys keys = {0};
    int status = self->options->key ? cs_keyfile_read(self->options->key, &keys, error) : CS_OK;
    status = status ? status : open_hub(self, &keys, error);
    sodium_memzero(&keys, sizeof keys);
    status = status ? status : open_routes(self, error);
    status = status ? status : cs_folder_each(self->folder, recover_log, self->hub, error);
    if (!status && self->options->nats)
        status = cs_nats_open(&self->loop, self->hub, self->folder, self->options, &self->metrics,
                              &self->nats, error);
    return status ? status : start_retention(self, error);
}

static void announce(const cs_options *options) {
    if (options->insecure)
        cs_say(CS_WARNING, NULL, "--insecure: anyone who reaches this daemon can direct any room");
    if (cs_address_given(&options->http))
        printf("console on http://%s/\n", cs_address_format(&options->http).text);
    if (cs_address_given(&options->osc))
        printf("osc on %s\n", cs_address_format(&options->osc).text);
    printf("listening on %s\n", cs_address_format(&options->listen).text);
    fflush(stdout);
    cs_notify("READY=1");
}

static void serve(daemon_parts *self) {
    uv_update_time(&self->loop);
    self->woke_ms = uv_now(&self->loop);
    uv_prepare_start(&self->before_sleep, before_sleep);
    uv_check_start(&self->after_input, after_input);
    announce(self->options);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    cs_hub_flush(self->hub);
}

static void close_parts(daemon_parts *self) {
    if (self->nats)
        cs_nats_close(self->nats);
    if (self->retention)
        cs_retention_stop(self->retention);
    if (self->osc)
        cs_osc_close(self->osc);
    if (self->hub)
        cs_hub_destroy(self->hub);
    if (self->http)
        cs_http_close(self->http);
    if (self->host)
        cs_host_close(self->host);
    if (self->folder)
        cs_folder_close(self->folder);
}

/* Runs until the logs are synced. A second signal meanwhile ends the process at once. */
static void close_loop(daemon_parts *self) {
    uv_close((uv_handle_t *)&self->before_sleep, NULL);
    uv_close((uv_handle_t *)&self->after_input, NULL);
    uv_close((uv_handle_t *)&self->alarm, NULL);
    for (size_t i = 0; i < SIGNAL_COUNT; i++)
        uv_close((uv_handle_t *)&self->signals[i], NULL);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    if (self->http)
        cs_http_free(self->http);
    uv_loop_close(&self->loop);
}

int cs_daemon_run(cs_options *options, cs_error *error) {
    daemon_parts self = {.options = options};
    if (sodium_init() < 0)
        return cs_fail(error, CS_E_LIMIT, "libsodium cannot start");
    int status = open_loop(&self, error);
    if (status)
        return status;
    if ((status = start(&self, error)) == CS_OK)
        serve(&self);
    close_parts(&self);
    close_loop(&self);
    return status;
}
