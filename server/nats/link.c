#include "server/nats/link.h"

#include "server/diagnostics.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    STREAM_REPLICAS = 3,
    REFUSALS_BEFORE_SETTLING = 10, /* which take about 15 s */
    PING_MS = 2000,
    WAIT_MS = 2000,
    DRAIN_MS = 2000,
    PROBE_WAIT_MS = 500,
    WAIT_TICKS_MAX = 2000 / CS_NATS_TICK_MS
};
#define STREAM_AGE_NS (INT64_C(24) * 3600 * 1000000000)

/* A callback's one closure argument holds the number that tells a stale subscription or connection
 * from the present one, so the link, of which a process has one, is found here. */
static cs_nats *the_link;

typedef struct delivery {
    cs_job job;
    natsMsg *message;
    uintptr_t token;
} delivery;

static void on_delivered(cs_job *job) {
    delivery *self = (delivery *)job;
    char room[CS_NAME_SIZE];
    if (!the_link->closing && cs_room_of_subject(libnats.natsMsg_GetSubject(self->message), room))
        the_link->role->receive(the_link, room, self->token, self->message);
    else
        libnats.natsMsg_Destroy(self->message);
    free(self);
}

void cs_nats_deliver(natsConnection *connection, natsSubscription *subscription, natsMsg *message,
                     void *token) {
    delivery *self = malloc(sizeof *self);
    (void)connection, (void)subscription;
    if (self)
        *self = (delivery){{.done = on_delivered}, message, (uintptr_t)token};
    if (self && cs_pool_post(&the_link->pool, &self->job))
        return;
    libnats.natsMsg_Destroy(message);
    free(self);
}

typedef struct disposal {
    cs_job job;
    natsSubscription *subscription;
} disposal;

static void dispose(cs_job *job) {
    libnats.natsSubscription_Destroy(((disposal *)job)->subscription);
    ((disposal *)job)->subscription = NULL;
}

static void on_disposed(cs_job *job) {
    dispose(job);
    free(job);
}

void cs_nats_unsubscribe(cs_nats *nats, natsSubscription **subscription) {
    disposal *self = *subscription && !nats->closing ? malloc(sizeof *self) : NULL;
    if (self) {
        *self = (disposal){{.work = dispose, .done = on_disposed}, *subscription};
        cs_pool_submit(&nats->pool, &self->job);
    } else {
        libnats.natsSubscription_Destroy(*subscription);
    }
    *subscription = NULL;
}

void cs_nats_warn(cs_nats *nats, const char *room, const cs_error *error) {
    if (!nats->closing && strcmp(nats->last_warning.text, error->text) != 0)
        cs_say(CS_WARNING, room, "%s", error->text);
    nats->last_warning = *error;
}

natsStatus cs_nats_probe(const cs_nats *nats, const char *room, const char *body,
                         natsMsg **answer) {
    *answer = NULL;
    natsStatus status = libnats.natsConnection_Request(
        answer, nats->connection, cs_subject_of_room(CS_PROBE_SUBJECTS, room).text, body,
        (int)strlen(body), PROBE_WAIT_MS);
    return status == NATS_NO_RESPONDERS || status == NATS_TIMEOUT ? NATS_OK : status;
}

natsStatus cs_nats_last(const cs_nats *nats, const char *room, natsMsg **message, cs_chunk *chunk) {
    *message = NULL;
    *chunk = (cs_chunk){0};
    natsStatus status =
        libnats.js_GetLastMsg(message, nats->stream, CS_STREAM,
                              cs_subject_of_room(CS_LOG_SUBJECTS, room).text, NULL, NULL);
    if (status == NATS_OK)
        cs_chunk_decode(cs_nats_body(*message), libnats.natsMsg_GetSequence(*message), chunk);
    return status == NATS_NOT_FOUND ? NATS_OK : status;
}

/* Connecting ------------------------------------------------------------------------------------*/

typedef struct attempt {
    cs_job job;
    cs_nats *nats;
    natsStatus status;
    bool reached; /* the server let it in */
    bool settles; /* for fewer replicas */
    jsErrCode code;
} attempt;

static void on_closed_by_library(natsConnection *connection, void *number) {
    (void)connection;
    atomic_store(&the_link->ended, (uintptr_t)number);
}

/* Without a handler libnats prints. A message that it drops shows as a break in the offsets. */
static void ignore_error(natsConnection *connection, natsSubscription *subscription,
                         natsStatus status, void *closure) {
    (void)connection, (void)subscription, (void)status, (void)closure;
}

/* An existing stream keeps the limits that its operator gave it. A new one gets three replicas, or
 * one on a lone server. A cluster may be short of servers only because it is starting, so it is
 * given fewer only once `settles` is set. */
static natsStatus find_stream(jsCtx *stream, bool settles, jsErrCode *code) {
    const char *subjects[] = {CS_LOG_SUBJECTS "*"};
    jsStreamConfig config = {.Name = CS_STREAM,
                             .Subjects = subjects,
                             .SubjectsLen = 1,
                             .MaxConsumers = -1,
                             .MaxMsgs = -1,
                             .MaxBytes = -1,
                             .MaxMsgSize = -1,
                             .MaxAge = STREAM_AGE_NS,
                             .Storage = js_FileStorage};
    jsStreamInfo *info = NULL;
    natsStatus status = libnats.js_GetStreamInfo(&info, stream, CS_STREAM, NULL, code);
    bool may_add = status == NATS_NOT_FOUND;
    for (config.Replicas = STREAM_REPLICAS; may_add && config.Replicas > 0; config.Replicas--) {
        status = libnats.js_AddStream(&info, stream, &config, NULL, code);
        may_add = status == NATS_ERR && (settles || *code == JSStreamReplicasNotSupportedErr);
    }
    libnats.jsStreamInfo_Destroy(info);
    return status;
}

static void disconnect(cs_nats *nats) {
    libnats.jsCtx_Destroy(nats->stream);
    libnats.natsConnection_Destroy(nats->connection);
    nats->stream = NULL;
    nats->connection = NULL;
}

static natsStatus connect_to(cs_nats *nats, const cs_nats_url *url) {
    char address[sizeof nats->urls.text + sizeof "nats://"];
    snprintf(address, sizeof address, "nats://%s", url->address);
    natsStatus status = libnats.natsOptions_SetURL(nats->options, address);
    if (status ||
        (status = libnats.natsOptions_SetUserInfo(nats->options, url->user, url->password)) ||
        (status = libnats.natsOptions_SetToken(nats->options, url->token)))
        return status;
    return libnats.natsConnection_Connect(&nats->connection, nats->options);
}

/* Tries each server once. A refusal says more than a server that is not there, so it is kept. */
static natsStatus connect_to_any(cs_nats *nats) {
    natsStatus kept = NATS_NO_SERVER;
    for (int tried = 0; tried < nats->urls.count; tried++) {
        natsStatus status =
            connect_to(nats, &nats->urls.each[nats->next_url++ % (unsigned)nats->urls.count]);
        if (status == NATS_OK)
            return status;
        kept = status == NATS_NO_SERVER ? kept : status;
    }
    return kept;
}

static void connect_off_the_loop(cs_job *job) {
    attempt *self = (attempt *)job;
    cs_nats *nats = self->nats;
    disconnect(nats);
    libnats.natsOptions_SetClosedCB(nats->options, on_closed_by_library,
                                    cs_nats_token(nats->attempt));
    self->status = connect_to_any(nats);
    self->reached = self->status == NATS_OK;
    if (self->status == NATS_OK)
        self->status = libnats.natsConnection_JetStream(&nats->stream, nats->connection,
                                                        &(jsOptions){.Wait = WAIT_MS});
    if (self->status == NATS_OK)
        self->status = find_stream(nats->stream, self->settles, &self->code);
}

/* Only the status is told: libnats's longer texts can hold the URL, and so a password. */
static void report_failure(const attempt *self) {
    const char *cause = libnats.natsStatus_GetText(self->status);
    cs_error error;
    if (!self->reached)
        cs_error_set(&error, CS_E_NETWORK, "cannot connect to NATS, and will keep trying: %s",
                     cause);
    else if (self->status == NATS_NO_RESPONDERS)
        cs_error_set(&error, CS_E_NETWORK, "NATS has no JetStream: start nats-server with -js");
    else
        cs_error_set(&error, CS_E_NETWORK,
                     "cannot find or make the NATS stream " CS_STREAM ": %s (JetStream error %d)",
                     cause, (int)self->code);
    cs_nats_warn(self->nats, NULL, &error);
}

static void on_attempted(cs_job *job) {
    const attempt *self = (attempt *)job;
    cs_nats *nats = self->nats;
    nats->refusals = self->reached && self->status == NATS_ERR ? nats->refusals + 1 : 0;
    nats->unreachable = self->status != NATS_OK;
    if (self->status != NATS_OK) {
        report_failure(self);
        nats->wait_ticks = self->status == NATS_TIMEOUT ? 0 : nats->failures; /* it has waited */
        nats->failures += nats->failures < WAIT_TICKS_MAX;
    } else if (!nats->closing) {
        cs_say(CS_INFO, NULL, "connected to NATS");
        nats->last_warning = (cs_error){0};
        nats->failures = 0;
        nats->metrics->connected = true;
        nats->role->connected(nats);
    }
    free(job);
}

static void try_to_connect(cs_nats *nats) {
    attempt *self = malloc(sizeof *self);
    if (!self)
        return;
    *self = (attempt){.job = {.work = connect_off_the_loop, .done = on_attempted},
                      .nats = nats,
                      .settles = nats->refusals >= REFUSALS_BEFORE_SETTLING,
                      .status = NATS_ERR};
    nats->attempt++;
    cs_pool_submit(&nats->pool, &self->job);
}

static void on_tick(uv_timer_t *timer) {
    cs_nats *nats = timer->data;
    if (nats->metrics->connected && atomic_load(&nats->ended) == nats->attempt) {
        cs_say(CS_WARNING, NULL, "the connection to NATS is lost; viewers are served meanwhile");
        nats->unreachable = true;
        nats->metrics->connected = false;
    }
    if (nats->wait_ticks)
        nats->wait_ticks--;
    else if (!nats->metrics->connected && !nats->pool.under_way)
        try_to_connect(nats);
    nats->role->tick(nats);
}

static void on_before_sleep(uv_prepare_t *prepare) {
    cs_nats *nats = prepare->data;
    nats->role->before_sleep(nats);
}

/* Opening and closing ---------------------------------------------------------------------------*/

static int make_options(cs_nats *nats, cs_error *error) {
    natsStatus status = libnats.natsOptions_Create(&nats->options);
    natsOptions *options = nats->options;
    if (status || (status = libnats.natsOptions_SetName(options, nats->role->name)) ||
        (nats->urls.secure && (status = libnats.natsOptions_SetSecure(options, true))))
        return cs_fail(error, CS_E_INVALID, "--nats: %s", libnats.natsStatus_GetText(status));
    libnats.natsOptions_SetAllowReconnect(options, false);
    libnats.natsOptions_SetErrorHandler(options, ignore_error, NULL);
    libnats.natsOptions_SetNoEcho(options, true);
    libnats.natsOptions_SetPingInterval(options, PING_MS);
    libnats.natsOptions_SetMaxPingsOut(options, 2);
    libnats.natsOptions_SetSendAsap(options, true);
    libnats.natsOptions_SetWriteDeadline(options, WAIT_MS);
    libnats.natsOptions_UseGlobalMessageDelivery(options, true);
    return CS_OK;
}

static int start(cs_nats *nats, uv_loop_t *loop, cs_error *error) {
    uv_timer_init(loop, &nats->timer);
    uv_prepare_init(loop, &nats->before_sleep);
    nats->timer.data = nats->before_sleep.data = the_link = nats;
    uv_timer_start(&nats->timer, on_tick, 0, CS_NATS_TICK_MS);
    uv_prepare_start(&nats->before_sleep, on_before_sleep);
    nats->metrics->used = true;
    return cs_pool_start(&nats->pool, loop, error);
}

int cs_nats_link_open(uv_loop_t *loop, cs_hub *hub, const char *urls, const cs_nats_role *role,
                      cs_nats_metrics *metrics, cs_nats **nats, cs_error *error) {
    cs_nats *self = malloc(sizeof *self);
    if (!self)
        return cs_fail_memory(error);
    *self = (cs_nats){
        .hub = hub, .config = cs_hub_configuration(hub), .metrics = metrics, .role = role};
    int result = cs_nats_urls_parse(urls, &self->urls, error);
    if (result || (result = cs_nats_load(error))) {
        free(self);
        return result;
    }
    *nats = self;
    /* Daemons that are given the same list then spread over its servers. */
    self->config->random(self->config->context, &self->next_url, sizeof self->next_url);
    result = start(self, loop, error);
    return result ? result : make_options(self, error);
}

static void on_handle_closed(uv_handle_t *handle) {
    (void)handle;
    if (!--the_link->open_handles && the_link->library_stopped)
        free(the_link);
}

/* The loop has stopped, so no change comes meanwhile. */
static void drain(cs_nats *nats) {
    const uint64_t *left = &nats->metrics->rooms_behind, start_ns = uv_hrtime();
    for (uint64_t ms = 0, tick_ms = 0; *left && ms < DRAIN_MS;
         ms = (uv_hrtime() - start_ns) / 1000000) {
        if (ms >= tick_ms) {
            on_tick(&nats->timer);
            tick_ms = ms + CS_NATS_TICK_MS;
        }
        nats->role->before_sleep(nats);
        uv_sleep(1);
        cs_pool_collect(&nats->pool);
    }
    if (*left)
        cs_say(CS_WARNING, NULL,
               "NATS may lack the last changes of %" PRIu64
               " room%s until this daemon starts again",
               *left, *left == 1 ? "" : "s");
}

void cs_nats_link_close(cs_nats *nats) {
    uv_handle_t *handles[] = {(uv_handle_t *)&nats->timer, (uv_handle_t *)&nats->before_sleep,
                              (uv_handle_t *)&nats->pool.wake};
    if (nats->role->publishes && nats->attempt)
        drain(nats);
    nats->closing = true;
    nats->metrics->connected = false;
    cs_hub_set_relay(nats->hub, (cs_relay){0});
    cs_pool_stop(&nats->pool);
    libnats.natsConnection_Close(nats->connection);
    if (nats->state)
        nats->role->close(nats);
    disconnect(nats);
    libnats.natsOptions_Destroy(nats->options);
    nats->library_stopped = libnats.nats_CloseAndWait(WAIT_MS) == NATS_OK;
    for (; nats->open_handles < sizeof handles / sizeof(uv_handle_t *); nats->open_handles++)
        uv_close(handles[nats->open_handles], on_handle_closed);
}
