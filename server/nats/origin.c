#include "server/nats/origin.h"

#include "server/diagnostics.h"
#include "server/nats/fetch.h"
#include "server/nats/restore.h"
#include "server/nats/split.h"

#include <fcntl.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    ENDED_MAX = 256,     /* logs held open after a reset, until they are published */
    ROOMS_PER_TURN = 64, /* of the loop */
    ANSWERS_MAX = 4096,  /* jobs under way, above which a probe is dropped */
    RETRY_TICKS = 1000 / CS_NATS_TICK_MS,
    HOLD_TICKS = RETRY_TICKS + 1, /* a room waits this long to be looked up */
    /* A rival counts as gone after this many lookups, a second apart, with no answer from it. That
     * is longer than it takes to reconnect, so the loss of a NATS server does not move the room. */
    SILENCES_NEEDED = 5,
    AGAIN_TICKS = 5 * RETRY_TICKS,
    SWEEP_TICKS = 600 * RETRY_TICKS /* rooms whose logs were deleted are then forgotten */
};

typedef struct ended_log {
    STAILQ_ENTRY(ended_log) link;
    void *file;
} ended_log;

typedef TAILQ_HEAD(queue, publication) queue;

typedef struct publication {
    char room[CS_NAME_SIZE]; /* first: it is the key of the tree */
    TAILQ_ENTRY(publication) in_all, in_queue;
    queue *queued;
    STAILQ_HEAD(, ended_log) ended; /* oldest first */
    natsSubscription *probes;
    uintptr_t probes_attempt; /* the connection that has them */
    cs_chunk last;            /* with no body */
    bool known;               /* `last.seq` is the stream's last for the room, or 0 for none */
    bool continues;           /* and the next chunk can follow on from `last` */
    bool again;               /* an edge has asked for the room to be published afresh */
    unsigned again_tick;      /* before which that is not done a second time */
    bool busy, behind;
    bool provisional;      /* its log, if it has one, was begun here with no word from the stream */
    bool published;        /* by this process */
    bool overrides;        /* it was reset while provisional, and has not been published since */
    bool sought;           /* it is to be looked up even if it has no log */
    uint64_t restored_seq; /* the chunk of another origin's up to which it was last restored */
    unsigned silences_left;
    enum { OPEN, HELD_FOR_LOOKUP, HELD_FOR_RESTORE, STANDING_BY } access;
    unsigned hold_until_tick;
    LIST_ENTRY(publication) in_held; /* while it is held for a lookup */
} publication;

typedef struct origin {
    cs_nats *nats;
    uint64_t publisher;
    void *tree;
    LIST_HEAD(, publication) held;
    queue all;
    queue changed, background, failed; /* served in this order; the last only after a wait */
    unsigned busy, ended, ticks;
} origin;

typedef struct room_job {
    cs_job job;
    origin *origin;
    publication *publication;
    natsStatus status;
    jsErrCode code;
    cs_chunk chunk;
    uint64_t after_seq;
    cs_buffer encoded;
    natsMsg *message;
    natsSubscription *probes;
    bool subscribe, may_claim, has_log;
    bool rival;           /* another daemon answers for the room */
    uint64_t rival_epoch; /* or 0 if it does not say */
} room_job;

static int by_name(const void *a, const void *b) {
    return strcmp(a, b);
}

static publication *find(const origin *self, const char *room) {
    publication **found = tfind(room, &self->tree, by_name);
    return found ? *found : NULL;
}

static publication *find_or_add(origin *self, const char *room) {
    publication *out = find(self, room);
    if (out || !(out = calloc(1, sizeof *out)))
        return out;
    cs_name_copy(out->room, room);
    if (!tsearch(out, &self->tree, by_name)) {
        free(out);
        return NULL;
    }
    out->provisional = true;
    STAILQ_INIT(&out->ended);
    TAILQ_INSERT_TAIL(&self->all, out, in_all);
    return out;
}

static void enqueue(publication *out, queue *to) {
    if (out->queued)
        TAILQ_REMOVE(out->queued, out, in_queue);
    if ((out->queued = to))
        TAILQ_INSERT_TAIL(to, out, in_queue);
}

static void set_behind(origin *self, publication *out, bool behind) {
    self->nats->metrics->rooms_behind += (uint64_t)(behind - out->behind);
    out->behind = behind;
}

/* The hub lets nobody into a room that is not open. */
static void set_access(origin *self, publication *out, unsigned access) {
    unsigned before = out->access;
    if (before == access)
        return;
    if (before == HELD_FOR_LOOKUP)
        LIST_REMOVE(out, in_held);
    out->access = access;
    cs_replica_set_behind(self->nats->hub, out->room, access != OPEN);
    if (access == STANDING_BY)
        cs_relay_end_sessions(self->nats->hub, out->room);
}

/* A busy room is queued when its job ends. */
static void attend_to(origin *self, publication *out, queue *in) {
    if (!out->busy && (!out->queued || (out->queued == &self->background && in == &self->changed)))
        enqueue(out, in);
}

static void drop_ended(origin *self, publication *out) {
    ended_log *oldest = STAILQ_FIRST(&out->ended);
    STAILQ_REMOVE_HEAD(&out->ended, link);
    self->nats->config->store.close(oldest->file);
    self->ended--;
    free(oldest);
}

static void forget(origin *self, publication *out) {
    while (!STAILQ_EMPTY(&out->ended))
        drop_ended(self, out);
    cs_nats_unsubscribe(self->nats, &out->probes);
    if (out->access == HELD_FOR_LOOKUP)
        LIST_REMOVE(out, in_held);
    set_behind(self, out, false);
    enqueue(out, NULL);
    TAILQ_REMOVE(&self->all, out, in_all);
    tdelete(out, &self->tree, by_name);
    free(out);
}

static void on_changed(void *context, const char *room) {
    origin *self = context;
    publication *out = find_or_add(self, room);
    if (!out) {
        cs_say(CS_FAULT, room, "out of memory: the room is not published until it changes again");
        return;
    }
    set_behind(self, out, true);
    attend_to(self, out, &self->changed);
}

/* The hub has just loaded the room. */
static bool holds_back(void *context, const char *room, bool has_log) {
    origin *self = context;
    bool is_new = !find(self, room);
    publication *out = find_or_add(self, room);
    if (out && is_new)
        out->provisional = !has_log;
    if (!out || out->access != OPEN || out->published || (has_log && out->provisional))
        return out && out->access != OPEN;
    out->sought = true;
    out->known &= has_log;
    attend_to(self, out, &self->changed);
    if (out->known || self->nats->unreachable)
        return false;
    out->access = HELD_FOR_LOOKUP;
    out->hold_until_tick = self->ticks + HOLD_TICKS;
    LIST_INSERT_HEAD(&self->held, out, in_held);
    return true;
}

static bool owes(void *context, const char *room) {
    const publication *out = find(context, room);
    return out && out->behind;
}

/* Delayed viewers at the edges have yet to play the end of this log. */
static void on_ending(void *context, const char *room) {
    origin *self = context;
    const cs_store *store = &self->nats->config->store;
    on_changed(self, room);
    publication *out = find(self, room);
    if (out && out->provisional) { /* the director wants an empty room, whatever the stream has */
        out->provisional = false;
        out->overrides = true;
    }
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
static int open_log(const origin *self, const publication *out, cs_log *log, cs_error *error) {
    const cs_store *store = &self->nats->config->store;
    void *file = STAILQ_EMPTY(&out->ended) ? NULL : STAILQ_FIRST(&out->ended)->file;
    *log = (cs_log){0};
    int result = file ? 1 : store->open(store->context, out->room, &file, error);
    if (result <= 0)
        return result;
    result = cs_log_open(log, (cs_source){file, store->read, store->size}, error);
    return result ? result : 1;
}

static void close_log(const origin *self, const publication *out, cs_log *log) {
    cs_log_close(log);
    if (log->source.context && STAILQ_EMPTY(&out->ended))
        self->nats->config->store.close(log->source.context);
}

/* Jobs ------------------------------------------------------------------------------------------*/

static void dispatch(origin *self, publication *out, room_job *task, void (*work)(cs_job *),
                     void (*done)(cs_job *)) {
    task->job = (cs_job){.work = work, .done = done};
    task->origin = self;
    task->publication = out;
    task->status = NATS_ERR;
    out->busy = true;
    self->busy++;
    set_behind(self, out, true);
    cs_pool_submit(&self->nats->pool, &task->job);
}

static void report(const room_job *task) {
    cs_error error;
    if (task->rival)
        cs_error_set(&error, CS_E_CONFLICT,
                     "another daemon is publishing room \"%s\" to NATS, so this one does not",
                     task->publication->room);
    else
        cs_error_set(&error, CS_E_NETWORK,
                     "cannot publish to NATS, and will try again: %s (JetStream error %d)",
                     libnats.natsStatus_GetText(task->status), (int)task->code);
    if (task->status != NATS_CONNECTION_CLOSED)
        cs_nats_warn(task->origin->nats, NULL, &error);
}

static void finish(room_job *task) {
    origin *self = task->origin;
    bool failed = task->status != NATS_OK || task->rival;
    if (failed) {
        report(task);
        task->publication->known = false;
    }
    failed |= task->publication->silences_left > 0;
    task->publication->busy = false;
    self->busy--;
    enqueue(task->publication, failed ? &self->failed : &self->changed);
    libnats.natsMsg_Destroy(task->message);
    cs_buffer_free(&task->encoded);
    free(task);
}

static void publish_off_the_loop(cs_job *job) {
    room_job *task = (room_job *)job;
    const cs_nats *nats = task->origin->nats;
    jsPubOptions options = {.ExpectLastSubjectSeq = task->after_seq,
                            .ExpectNoMessage = !task->after_seq};
    jsPubAck *ack = NULL;
    task->status = libnats.js_Publish(
        &ack, nats->stream, cs_subject_of_room(CS_LOG_SUBJECTS, task->publication->room).text,
        task->encoded.data, (int)task->encoded.size, &options, &task->code);
    if (task->status == NATS_OK)
        task->chunk.seq = ack->Sequence;
    libnats.jsPubAck_Destroy(ack);
    /* The stream has been deleted. A new connection makes it again. */
    if (task->status == NATS_NO_RESPONDERS)
        libnats.natsConnection_Close(nats->connection);
}

static void on_published(cs_job *job) {
    room_job *task = (room_job *)job;
    if (task->status == NATS_OK) {
        task->publication->last = task->chunk;
        task->publication->continues = task->publication->published = true;
        task->publication->provisional = task->publication->overrides = false;
        task->origin->nats->metrics->messages++;
    }
    finish(task);
}

static void fetch_off_the_loop(cs_job *job) {
    room_job *task = (room_job *)job;
    task->status =
        cs_fetch_log(task->origin->nats, task->publication->room, &task->chunk, &task->encoded);
}

/* The room is then published afresh, which makes the stream refuse the next chunk of any origin
 * that still believes the room to be its own. */
static void on_fetched(cs_job *job) {
    room_job *task = (room_job *)job;
    origin *self = task->origin;
    publication *out = task->publication;
    cs_error error;
    if (task->status != NATS_OK || self->nats->closing) {
        finish(task);
        return;
    }
    if (!task->encoded.size) {
        cs_say(CS_WARNING, out->room, "NATS no longer has enough of the room to restore it");
    } else if (cs_restore_room(self->nats->hub, out->room, cs_written(&task->encoded),
                               out->provisional, &error)) {
        cs_nats_warn(self->nats, out->room, &error);
        task->status = NATS_ERR;
    }
    if (task->status == NATS_OK) {
        while (!STAILQ_EMPTY(&out->ended))
            drop_ended(self, out);
        out->last = (cs_chunk){.seq = out->restored_seq = task->chunk.seq};
        out->known = true;
        out->continues = out->provisional = out->sought = false;
        set_access(self, out, OPEN);
    }
    finish(task);
}

/* Whoever answers a room's probes is its origin. The connection does not hear itself. */
static natsStatus claim(room_job *task) {
    const cs_nats *nats = task->origin->nats;
    const char *room = task->publication->room;
    cs_standing rival = {0};
    natsMsg *answer;
    natsStatus status = cs_nats_probe(nats, room, "", &answer);
    task->rival = answer != NULL;
    if (answer && cs_standing_decode(cs_nats_body(answer), &rival))
        task->rival_epoch = rival.epoch;
    libnats.natsMsg_Destroy(answer);
    if (status != NATS_OK || task->rival || !task->subscribe || !task->may_claim)
        return status;
    return libnats.natsConnection_Subscribe(&task->probes, nats->connection,
                                            cs_subject_of_room(CS_PROBE_SUBJECTS, room).text,
                                            cs_nats_deliver, NULL);
}

/* A room that has a log is claimed first, so that it stays claimed while the stream has no leader.
 * One with none is claimed only if there is something to restore. */
static void look_up_off_the_loop(cs_job *job) {
    room_job *task = (room_job *)job;
    if (task->has_log && ((task->status = claim(task)) != NATS_OK || task->rival))
        return;
    task->status =
        cs_nats_last(task->origin->nats, task->publication->room, &task->message, &task->chunk);
    if (!task->has_log && task->chunk.run)
        task->status = claim(task);
}

/* Whether the room's log has the chunk in its place. `epoch` receives the log's, or 0. */
static bool log_holds(const origin *self, const publication *out, const cs_chunk *chunk,
                      uint64_t *epoch) {
    cs_error ignored;
    cs_log log;
    bool holds = open_log(self, out, &log, &ignored) > 0 && cs_log_holds_chunk(&log, chunk);
    *epoch = log.header.epoch;
    close_log(self, out, &log);
    return holds;
}

/* For a chunk that the room's log does not hold. */
static bool must_restore(const origin *self, const publication *out, const cs_chunk *head) {
    if (!head->run || out->overrides || head->seq == out->restored_seq)
        return false;
    return out->provisional || (head->publisher && head->publisher != self->publisher);
}

/* A rival that carries on this daemon's own log has replaced it, and changes here would fork the
 * room. One with another log merely uses the same name, and the room goes on here, unpublished. */
static void yield_to_rival(origin *self, publication *out, uint64_t own_epoch,
                           uint64_t rival_epoch) {
    bool replaced = own_epoch && !out->provisional && !out->overrides &&
                    (out->published || !rival_epoch || rival_epoch == own_epoch);
    out->silences_left = own_epoch ? SILENCES_NEEDED : 0;
    out->sought = false;
    set_access(self, out, replaced ? STANDING_BY : OPEN);
}

/* If its own log does not hold the chunk, that was of an earlier epoch, or of records that a crash
 * has torn off. Publishing then starts afresh, and keeps its run only if this process began it. */
static void go_on_from(origin *self, publication *out, const cs_chunk *head, bool own) {
    if (own)
        out->last = *head;
    out->last.body = (cs_bytes){0};
    out->last.seq = head->seq;
    out->continues = own && !out->again;
    out->provisional &= !own;
    out->again = out->sought = false;
    out->known = out->probes_attempt == self->nats->attempt;
    set_access(self, out, OPEN);
}

static void on_looked_up(cs_job *job) {
    room_job *task = (room_job *)job;
    origin *self = task->origin;
    publication *out = task->publication;
    uint64_t epoch;
    if (task->probes || task->rival) {
        cs_nats_unsubscribe(self->nats, &out->probes);
        out->probes = task->probes;
        out->probes_attempt = task->probes ? self->nats->attempt : 0;
    }
    bool own = log_holds(self, out, &task->chunk, &epoch);
    if (self->nats->closing || task->status != NATS_OK) {
        out->silences_left = out->silences_left ? SILENCES_NEEDED : 0;
    } else if (task->rival) {
        yield_to_rival(self, out, epoch, task->rival_epoch);
    } else if (!task->may_claim) {
        out->silences_left--;
    } else if (own || !must_restore(self, out, &task->chunk)) {
        go_on_from(self, out, &task->chunk, own);
    } else {
        set_access(self, out, HELD_FOR_RESTORE);
        task->job = (cs_job){.work = fetch_off_the_loop, .done = on_fetched};
        task->status = NATS_ERR;
        cs_pool_submit(&self->nats->pool, &task->job);
        return;
    }
    finish(task);
}

static int look_up(origin *self, publication *out, bool has_log, cs_error *error) {
    room_job *task = calloc(1, sizeof *task);
    if (!task)
        return cs_fail_memory(error);
    task->subscribe = out->probes_attempt != self->nats->attempt;
    task->may_claim = !out->silences_left;
    task->has_log = has_log;
    dispatch(self, out, task, look_up_off_the_loop, on_looked_up);
    return 1;
}

static int publish(origin *self, publication *out, cs_chunk *chunk, cs_error *error) {
    const cs_hub_config *config = self->nats->config;
    room_job *task = calloc(1, sizeof *task);
    if (!task)
        return cs_fail_memory(error);
    chunk->run = out->last.run;
    if (chunk->epoch != out->last.epoch) {
        config->random(config->context, &chunk->run, sizeof chunk->run);
        chunk->run = chunk->run >> 15 | 1;
    }
    chunk->publisher = self->publisher;
    cs_chunk_encode(chunk, &task->encoded);
    if (task->encoded.failed) {
        cs_buffer_free(&task->encoded);
        free(task);
        return cs_fail_memory(error);
    }
    task->chunk = *chunk;
    task->chunk.body = (cs_bytes){0};
    task->after_seq = out->last.seq;
    dispatch(self, out, task, publish_off_the_loop, on_published);
    return 1;
}

/* 1 if a job is under way, 0 if the stream has all of this log, or an error. */
static int advance(origin *self, publication *out, cs_log *log, cs_error *error) {
    const cs_hub_config *config = self->nats->config;
    if (!out->known)
        return look_up(self, out, true, error);
    bool continues = out->continues && out->last.epoch == log->header.epoch;
    cs_buffer body = {0};
    cs_chunk chunk;
    int result = cs_log_next_chunk(log, continues ? &out->last : NULL,
                                   config->unix_us(config->context), &chunk, &body, error);
    if (result > 0)
        result = publish(self, out, &chunk, error);
    cs_buffer_free(&body);
    return result;
}

static void serve(origin *self, publication *out) {
    cs_error error;
    cs_log log;
    int opened = open_log(self, out, &log, &error);
    int result = opened > 0 ? advance(self, out, &log, &error) : opened;
    if (!opened && out->sought && cs_relay_is_loaded(self->nats->hub, out->room))
        opened = result = look_up(self, out, false, &error);
    close_log(self, out, &log);
    enqueue(out, NULL);
    if (result < 0)
        cs_nats_warn(self->nats, out->room, &error);
    if (!opened) {
        set_access(self, out, OPEN);
        if (out->access == OPEN) /* letting a joiner in may have loaded the room anew */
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

/* Half of the pool is left for live changes, and one of it for probes. */
static publication *next_to_serve(const origin *self) {
    if (!TAILQ_EMPTY(&self->changed))
        return self->busy < CS_POOL_SIZE - 1 ? TAILQ_FIRST(&self->changed) : NULL;
    return self->busy < CS_POOL_SIZE / 2 ? TAILQ_FIRST(&self->background) : NULL;
}

static void before_sleep(cs_nats *nats) {
    publication *out;
    for (int done = 0; nats->metrics->connected && (out = next_to_serve(nats->state)); done++) {
        if (done == ROOMS_PER_TURN) {
            uv_async_send(&nats->pool.wake);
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

static void publish_again(origin *self, publication *out) {
    if (self->ticks >= out->again_tick) {
        out->again = true;
        out->again_tick = self->ticks + AGAIN_TICKS;
    }
    out->known = false;
    attend_to(self, out, &self->changed);
}

static void receive(cs_nats *nats, const char *room, uintptr_t token, natsMsg *probe) {
    origin *self = nats->state;
    publication *out = find(self, room);
    cs_bytes body = cs_nats_body(probe);
    bool can = out && nats->metrics->connected && nats->pool.under_way < ANSWERS_MAX &&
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
    cs_pool_submit(&nats->pool, &reply->job);
}

/* The role --------------------------------------------------------------------------------------*/

static void connected(cs_nats *nats) {
    origin *self = nats->state;
    for (publication *out = TAILQ_FIRST(&self->all); out; out = TAILQ_NEXT(out, in_all)) {
        out->known = false;
        out->silences_left = out->silences_left ? SILENCES_NEEDED : 0;
        set_behind(self, out, true);
        if (out->queued != &self->changed)
            enqueue(out, out->queued == &self->failed ? &self->changed : &self->background);
    }
}

/* While NATS is away nothing is served, so rooms that were only looked into would pile up. */
static void forget_unused(origin *self) {
    for (publication *out = TAILQ_FIRST(&self->changed), *next; out; out = next) {
        next = TAILQ_NEXT(out, in_queue);
        if (out->provisional && !out->behind && !cs_relay_is_loaded(self->nats->hub, out->room))
            forget(self, out);
    }
}

static void tick(cs_nats *nats) {
    origin *self = nats->state;
    self->ticks++;
    for (publication *out = LIST_FIRST(&self->held), *next; out; out = next) {
        next = LIST_NEXT(out, in_held);
        if (self->ticks >= out->hold_until_tick || nats->unreachable)
            set_access(self, out, OPEN);
    }
    if (self->ticks % RETRY_TICKS)
        return;
    if (nats->unreachable)
        forget_unused(self);
    while (!TAILQ_EMPTY(&self->failed))
        enqueue(TAILQ_FIRST(&self->failed), &self->background);
    if (self->ticks % SWEEP_TICKS)
        return;
    for (publication *out = TAILQ_FIRST(&self->all); out; out = TAILQ_NEXT(out, in_all))
        attend_to(self, out, &self->background);
}

static void add_log(void *context, const char *name, cs_file_kind kind, const char *room) {
    publication *out = kind == CS_FILE_LOG ? find_or_add(context, room) : NULL;
    (void)name;
    if (!out)
        return;
    out->provisional = false;
    set_behind(context, out, true);
}

/* The same through restarts, and another for a folder on another disk. It needs no file. */
static uint64_t identify(const cs_folder *folder) {
    struct statx about = {0};
    statx(cs_folder_descriptor(folder), "", AT_EMPTY_PATH, STATX_INO | STATX_BTIME, &about);
    uint64_t born_ns = about.stx_mask & STATX_BTIME
                           ? (uint64_t)about.stx_btime.tv_sec * 1000000000 + about.stx_btime.tv_nsec
                           : 0;
    return ((born_ns ^ about.stx_ino << 20) & ((UINT64_C(1) << 48) - 1)) + 1;
}

static int open_origin(cs_nats *nats, cs_folder *folder, cs_error *error) {
    origin *self = nats->state = calloc(1, sizeof *self);
    if (!self)
        return cs_fail_memory(error);
    self->nats = nats;
    self->publisher = identify(folder);
    TAILQ_INIT(&self->all);
    TAILQ_INIT(&self->changed);
    TAILQ_INIT(&self->background);
    TAILQ_INIT(&self->failed);
    cs_hub_set_relay(nats->hub, (cs_relay){.context = self,
                                           .changed = on_changed,
                                           .ending = on_ending,
                                           .owes = owes,
                                           .holds_back = holds_back});
    return cs_folder_each(folder, add_log, self, error);
}

static void close_origin(cs_nats *nats) {
    origin *self = nats->state;
    for (publication *out = TAILQ_FIRST(&self->all), *next; out; out = next) {
        next = TAILQ_NEXT(out, in_all);
        forget(self, out);
    }
    free(self);
}

const cs_nats_role cs_origin_role = {open_origin, connected,    tick,       before_sleep,
                                     receive,     close_origin, "camsyncd", true};
