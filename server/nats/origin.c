/* Publishes each room's log, and answers the edges' probes.
 *
 * The log is the queue: a room keeps only the last parcel that the stream took. It has one parcel
 * under way at a time, which the stream takes only if it follows that one. After any failure the
 * origin asks the stream what it really has, and goes on from there.
 */
#include "server/diagnostics.h"
#include "server/nats/cutter.h"
#include "server/nats/link.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum {
    ENDED_MAX = 256,     /* logs held open after a reset, until they are published */
    ROOMS_PER_TURN = 64, /* of the loop */
    ANSWERS_MAX = 4096,  /* jobs under way, above which a probe is dropped */
    RETRY_TICKS = 1000 / CS_NATS_TICK_MS,
    AGAIN_TICKS = 5 * RETRY_TICKS,
    SWEEP_TICKS = 600 * RETRY_TICKS /* rooms whose logs were deleted are then forgotten */
};

typedef struct ended_log {
    STAILQ_ENTRY(ended_log) link;
    void *file;
} ended_log;

typedef TAILQ_HEAD(queue, outlet) queue;

typedef struct outlet {
    char room[CS_NAME_SIZE]; /* first: it is the key of the tree */
    TAILQ_ENTRY(outlet) in_all, in_queue;
    queue *queued;
    STAILQ_HEAD(, ended_log) ended; /* oldest first */
    natsSubscription *probes;
    uintptr_t probes_attempt; /* the connection that has them */
    cs_parcel last;           /* with no body */
    bool known;               /* `last.seq` is the stream's last for the room, or 0 for none */
    bool continues;           /* and the next parcel can follow on from `last` */
    bool again;               /* an edge has asked for the room to be published afresh */
    unsigned again_tick;      /* before which that is not done a second time */
    bool busy, behind;
} outlet;

typedef struct origin {
    cs_nats *nats;
    void *tree;
    queue all;
    queue changed, unhurried, failed; /* served in this order; the last only after a wait */
    unsigned busy, ended, ticks;
} origin;

typedef struct errand {
    cs_job job;
    origin *origin;
    outlet *outlet;
    natsStatus status;
    jsErrCode code;
    cs_parcel parcel;
    uint64_t after_seq;
    cs_buffer encoded;
    natsMsg *message;
    natsSubscription *probes;
    bool subscribe, rival;
} errand;

static int by_name(const void *a, const void *b) {
    return strcmp(a, b);
}

static outlet *find(const origin *self, const char *room) {
    outlet **found = tfind(room, &self->tree, by_name);
    return found ? *found : NULL;
}

static outlet *find_or_add(origin *self, const char *room) {
    outlet *out = find(self, room);
    if (out || !(out = calloc(1, sizeof *out)))
        return out;
    cs_name_copy(out->room, room);
    if (!tsearch(out, &self->tree, by_name)) {
        free(out);
        return NULL;
    }
    STAILQ_INIT(&out->ended);
    TAILQ_INSERT_TAIL(&self->all, out, in_all);
    return out;
}

static void enqueue(outlet *out, queue *to) {
    if (out->queued)
        TAILQ_REMOVE(out->queued, out, in_queue);
    if ((out->queued = to))
        TAILQ_INSERT_TAIL(to, out, in_queue);
}

static void set_behind(origin *self, outlet *out, bool behind) {
    self->nats->metrics->rooms_behind += (uint64_t)(behind - out->behind);
    out->behind = behind;
}

/* A busy room is queued when its errand ends. */
static void attend_to(origin *self, outlet *out, queue *in) {
    if (!out->busy && (!out->queued || (out->queued == &self->unhurried && in == &self->changed)))
        enqueue(out, in);
}

static void drop_ended(origin *self, outlet *out) {
    ended_log *oldest = STAILQ_FIRST(&out->ended);
    STAILQ_REMOVE_HEAD(&out->ended, link);
    self->nats->config->store.close(oldest->file);
    self->ended--;
    free(oldest);
}

static void forget(origin *self, outlet *out) {
    while (!STAILQ_EMPTY(&out->ended))
        drop_ended(self, out);
    cs_nats_unsubscribe(self->nats, &out->probes);
    set_behind(self, out, false);
    enqueue(out, NULL);
    TAILQ_REMOVE(&self->all, out, in_all);
    tdelete(out, &self->tree, by_name);
    free(out);
}

static void on_changed(void *context, const char *room) {
    origin *self = context;
    outlet *out = find_or_add(self, room);
    if (!out) {
        cs_say(CS_FAULT, room, "out of memory: the room is not published until it changes again");
        return;
    }
    set_behind(self, out, true);
    attend_to(self, out, &self->changed);
}

static bool owes(void *context, const char *room) {
    const outlet *out = find(context, room);
    return out && out->behind;
}

/* Delayed viewers at the edges have yet to play the end of this log. */
static void on_ending(void *context, const char *room) {
    origin *self = context;
    const cs_store *store = &self->nats->config->store;
    on_changed(self, room);
    outlet *out = find(self, room);
    ended_log *log = out && self->ended < ENDED_MAX ? malloc(sizeof *log) : NULL;
    cs_error ignored;
    if (!log || store->open(store->context, room, &log->file, &ignored) <= 0) {
        free(log);
        return;
    }
    STAILQ_INSERT_TAIL(&out->ended, log, link);
    self->ended++;
}

/* The room's oldest log that may have more to publish: 1, 0 if it has none, or an error. */
static int open_log(const origin *self, const outlet *out, cs_log *log, cs_error *error) {
    const cs_store *store = &self->nats->config->store;
    void *file = STAILQ_EMPTY(&out->ended) ? NULL : STAILQ_FIRST(&out->ended)->file;
    *log = (cs_log){0};
    int result = file ? 1 : store->open(store->context, out->room, &file, error);
    if (result <= 0)
        return result;
    result = cs_log_open(log, (cs_source){file, store->read, store->size}, error);
    return result ? result : 1;
}

static void close_log(const origin *self, const outlet *out, cs_log *log) {
    cs_log_close(log);
    if (log->source.context && STAILQ_EMPTY(&out->ended))
        self->nats->config->store.close(log->source.context);
}

/* Errands ---------------------------------------------------------------------------------------*/

static void dispatch(origin *self, outlet *out, errand *task, void (*work)(cs_job *),
                     void (*done)(cs_job *)) {
    task->job = (cs_job){.work = work, .done = done};
    task->origin = self;
    task->outlet = out;
    task->status = NATS_ERR;
    out->busy = true;
    self->busy++;
    set_behind(self, out, true);
    cs_crew_submit(&self->nats->crew, &task->job);
}

static void report(const errand *task) {
    cs_error error;
    if (task->rival)
        cs_error_set(&error, CS_E_CONFLICT,
                     "another daemon is publishing room \"%s\" to NATS, so this one does not",
                     task->outlet->room);
    else
        cs_error_set(&error, CS_E_NETWORK,
                     "cannot publish to NATS, and will try again: %s (JetStream error %d)",
                     libnats.natsStatus_GetText(task->status), (int)task->code);
    if (task->status != NATS_CONNECTION_CLOSED)
        cs_nats_complain(task->origin->nats, NULL, &error);
}

static void finish(errand *task) {
    origin *self = task->origin;
    bool failed = task->status != NATS_OK || task->rival;
    if (failed) {
        report(task);
        task->outlet->known = false;
    }
    task->outlet->busy = false;
    self->busy--;
    enqueue(task->outlet, failed ? &self->failed : &self->changed);
    libnats.natsMsg_Destroy(task->message);
    cs_buffer_free(&task->encoded);
    free(task);
}

static void publish_off_the_loop(cs_job *job) {
    errand *task = (errand *)job;
    const cs_nats *nats = task->origin->nats;
    jsPubOptions options = {.ExpectLastSubjectSeq = task->after_seq,
                            .ExpectNoMessage = !task->after_seq};
    jsPubAck *ack = NULL;
    task->status = libnats.js_Publish(
        &ack, nats->stream, cs_subject_of_room(CS_LOG_SUBJECTS, task->outlet->room).text,
        task->encoded.data, (int)task->encoded.size, &options, &task->code);
    if (task->status == NATS_OK)
        task->parcel.seq = ack->Sequence;
    libnats.jsPubAck_Destroy(ack);
    /* The stream has been deleted. A new connection makes it again. */
    if (task->status == NATS_NO_RESPONDERS)
        libnats.natsConnection_Close(nats->connection);
}

static void on_published(cs_job *job) {
    errand *task = (errand *)job;
    if (task->status == NATS_OK) {
        task->outlet->last = task->parcel;
        task->outlet->continues = true;
        task->origin->nats->metrics->messages++;
    }
    finish(task);
}

/* Whoever answers a room's probes is its origin. The connection does not hear itself. */
static natsStatus claim(errand *task) {
    const cs_nats *nats = task->origin->nats;
    const char *room = task->outlet->room;
    natsMsg *answer;
    natsStatus status = cs_nats_probe(nats, room, "", &answer);
    task->rival = answer != NULL;
    libnats.natsMsg_Destroy(answer);
    if (status != NATS_OK || task->rival || !task->subscribe)
        return status;
    return libnats.natsConnection_Subscribe(&task->probes, nats->connection,
                                            cs_subject_of_room(CS_PROBE_SUBJECTS, room).text,
                                            cs_nats_deliver, NULL);
}

static void enquire_off_the_loop(cs_job *job) {
    errand *task = (errand *)job;
    const cs_nats *nats = task->origin->nats;
    if ((task->status = claim(task)) == NATS_OK && !task->rival)
        task->status = cs_nats_last(nats, task->outlet->room, &task->message, &task->parcel);
}

/* A parcel that the log does not hold is of another epoch, or of records that a crash has since
 * torn off. Publishing then starts afresh, and keeps its run only if this process had begun it. */
static void take_up(const origin *self, outlet *out, const errand *task) {
    cs_error ignored;
    cs_log log;
    bool own = open_log(self, out, &log, &ignored) > 0 && cs_log_holds_parcel(&log, &task->parcel);
    close_log(self, out, &log);
    if (own)
        out->last = task->parcel;
    out->last.body = (cs_bytes){0};
    out->last.seq = task->parcel.seq;
    out->continues = own && !out->again;
    out->again = false;
    out->known = true;
}

static void on_enquired(cs_job *job) {
    errand *task = (errand *)job;
    outlet *out = task->outlet;
    cs_nats *nats = task->origin->nats;
    if (task->probes || task->rival) {
        cs_nats_unsubscribe(nats, &out->probes);
        out->probes = task->probes;
        out->probes_attempt = task->probes ? nats->attempt : 0;
    }
    if (task->status == NATS_OK && !task->rival)
        take_up(task->origin, out, task);
    finish(task);
}

static int enquire(origin *self, outlet *out, cs_error *error) {
    errand *task = calloc(1, sizeof *task);
    if (!task)
        return cs_fail_memory(error);
    task->subscribe = out->probes_attempt != self->nats->attempt;
    dispatch(self, out, task, enquire_off_the_loop, on_enquired);
    return 1;
}

static int publish(origin *self, outlet *out, cs_parcel *parcel, cs_error *error) {
    const cs_hub_config *config = self->nats->config;
    errand *task = calloc(1, sizeof *task);
    if (!task)
        return cs_fail_memory(error);
    parcel->run = out->last.run;
    if (parcel->epoch != out->last.epoch) {
        config->random(config->context, &parcel->run, sizeof parcel->run);
        parcel->run = parcel->run >> 15 | 1;
    }
    cs_parcel_encode(parcel, &task->encoded);
    if (task->encoded.failed) {
        cs_buffer_free(&task->encoded);
        free(task);
        return cs_fail_memory(error);
    }
    task->parcel = *parcel;
    task->parcel.body = (cs_bytes){0};
    task->after_seq = out->last.seq;
    dispatch(self, out, task, publish_off_the_loop, on_published);
    return 1;
}

/* 1 if an errand is under way, 0 if the stream has all of this log, or an error. */
static int advance(origin *self, outlet *out, cs_log *log, cs_error *error) {
    const cs_hub_config *config = self->nats->config;
    if (!out->known)
        return enquire(self, out, error);
    bool continues = out->continues && out->last.epoch == log->header.epoch;
    cs_buffer body = {0};
    cs_parcel parcel;
    int result = cs_parcel_cut(log, continues ? &out->last : NULL, config->unix_us(config->context),
                               &parcel, &body, error);
    if (result > 0)
        result = publish(self, out, &parcel, error);
    cs_buffer_free(&body);
    return result;
}

static void serve(origin *self, outlet *out) {
    cs_error error;
    cs_log log;
    int opened = open_log(self, out, &log, &error);
    int result = opened > 0 ? advance(self, out, &log, &error) : opened;
    close_log(self, out, &log);
    enqueue(out, NULL);
    if (result < 0)
        cs_nats_complain(self->nats, out->room, &error);
    if (!opened) {
        forget(self, out);
    } else if (result <= 0 && !STAILQ_EMPTY(&out->ended)) {
        drop_ended(self, out);
        enqueue(out, &self->changed);
    } else if (result < 0) {
        enqueue(out, &self->failed);
    } else if (result == 0) {
        set_behind(self, out, false);
    }
}

/* Half of the crew is left for live changes, and one of it for probes. */
static outlet *next_to_serve(const origin *self) {
    if (!TAILQ_EMPTY(&self->changed))
        return self->busy < CS_CREW_SIZE - 1 ? TAILQ_FIRST(&self->changed) : NULL;
    return self->busy < CS_CREW_SIZE / 2 ? TAILQ_FIRST(&self->unhurried) : NULL;
}

static void before_sleep(cs_nats *nats) {
    outlet *out;
    for (int done = 0; nats->metrics->connected && (out = next_to_serve(nats->state)); done++) {
        if (done == ROOMS_PER_TURN) {
            uv_async_send(&nats->crew.wake);
            return;
        }
        serve(nats->state, out);
    }
}

/* Probes ----------------------------------------------------------------------------------------*/

typedef struct answer {
    cs_job job;
    const cs_nats *nats;
    natsMsg *probe;
    cs_standing standing;
} answer;

static void answer_off_the_loop(cs_job *job) {
    const answer *self = (answer *)job;
    uint8_t buffer[64];
    cs_buffer body = cs_buffer_on(buffer, sizeof buffer);
    cs_standing_encode(&self->standing, &body);
    libnats.natsConnection_Publish(self->nats->connection, libnats.natsMsg_GetReply(self->probe),
                                   body.data, (int)body.size);
}

static void on_answered(cs_job *job) {
    libnats.natsMsg_Destroy(((answer *)job)->probe);
    free(job);
}

static void publish_again(origin *self, outlet *out) {
    if (self->ticks >= out->again_tick) {
        out->again = true;
        out->again_tick = self->ticks + AGAIN_TICKS;
    }
    out->known = false;
    attend_to(self, out, &self->changed);
}

static void receive(cs_nats *nats, const char *room, uintptr_t token, natsMsg *probe) {
    origin *self = nats->state;
    outlet *out = find(self, room);
    cs_bytes body = cs_nats_body(probe);
    bool can = out && nats->metrics->connected && nats->crew.under_way < ANSWERS_MAX &&
               libnats.natsMsg_GetReply(probe);
    answer *reply = can ? malloc(sizeof *reply) : NULL;
    (void)token;
    if (!reply) {
        libnats.natsMsg_Destroy(probe);
        return;
    }
    if (body.size == strlen(CS_PROBE_MISSING) && !memcmp(body.data, CS_PROBE_MISSING, body.size))
        publish_again(self, out);
    *reply = (answer){{.work = answer_off_the_loop, .done = on_answered},
                      nats,
                      probe,
                      cs_relay_standing(nats->hub, room)};
    nats->metrics->probes++;
    cs_crew_submit(&nats->crew, &reply->job);
}

/* The role --------------------------------------------------------------------------------------*/

static void connected(cs_nats *nats) {
    origin *self = nats->state;
    for (outlet *out = TAILQ_FIRST(&self->all); out; out = TAILQ_NEXT(out, in_all)) {
        out->known = false;
        set_behind(self, out, true);
        if (out->queued != &self->changed)
            enqueue(out, out->queued == &self->failed ? &self->changed : &self->unhurried);
    }
}

static void tick(cs_nats *nats) {
    origin *self = nats->state;
    if (++self->ticks % RETRY_TICKS)
        return;
    while (!TAILQ_EMPTY(&self->failed))
        enqueue(TAILQ_FIRST(&self->failed), &self->unhurried);
    if (self->ticks % SWEEP_TICKS)
        return;
    for (outlet *out = TAILQ_FIRST(&self->all); out; out = TAILQ_NEXT(out, in_all))
        attend_to(self, out, &self->unhurried);
}

static void add_log(void *context, const char *name, cs_file_kind kind, const char *room) {
    outlet *out = kind == CS_FILE_LOG ? find_or_add(context, room) : NULL;
    (void)name;
    if (out)
        set_behind(context, out, true);
}

static int open_origin(cs_nats *nats, cs_folder *folder, cs_error *error) {
    origin *self = nats->state = calloc(1, sizeof *self);
    if (!self)
        return cs_fail_memory(error);
    self->nats = nats;
    TAILQ_INIT(&self->all);
    TAILQ_INIT(&self->changed);
    TAILQ_INIT(&self->unhurried);
    TAILQ_INIT(&self->failed);
    cs_hub_set_relay(
        nats->hub,
        (cs_relay){.context = self, .changed = on_changed, .ending = on_ending, .owes = owes});
    return cs_folder_each(folder, add_log, self, error);
}

static void close_origin(cs_nats *nats) {
    origin *self = nats->state;
    for (outlet *out = TAILQ_FIRST(&self->all), *next; out; out = next) {
        next = TAILQ_NEXT(out, in_all);
        forget(self, out);
    }
    free(self);
}

const cs_nats_role cs_origin_role = {open_origin,  connected, tick,
                                     before_sleep, receive,   close_origin};
