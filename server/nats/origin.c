#include "server/nats/origin.h"

#include "server/diagnostics.h"
#include "server/nats/lookup.h"
#include "server/nats/split.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    ENDED_MAX = 256,     /* logs held open after a reset, until they are published */
    ROOMS_PER_TURN = 64, /* of the loop */
    ANSWERS_MAX = 4096,  /* jobs under way, above which a probe is dropped */
    RETRY_TICKS = 1000 / CS_NATS_TICK_MS,
    HOLD_TICKS = RETRY_TICKS + 1, /* a room waits this long to be looked up */
    AGAIN_TICKS = 5 * RETRY_TICKS,
    SWEEP_TICKS = 600 * RETRY_TICKS /* rooms whose logs were deleted are then forgotten */
};

static void on_changed(void *context, const char *room) {
    cs_origin *self = context;
    cs_publication *out = cs_publication_get(self, room);
    if (!out) {
        cs_say(CS_FAULT, room, "out of memory: the room is not published until it changes again");
        return;
    }
    cs_publication_set_behind(self, out, true);
    cs_publication_schedule(self, out, &self->changed);
}

/* The hub has just loaded the room. */
static bool holds_back(void *context, const char *room, bool has_log) {
    cs_origin *self = context;
    bool is_new = !cs_publication_find(self, room);
    cs_publication *out = cs_publication_get(self, room);
    if (out && is_new)
        out->provisional = !has_log;
    if (!out || out->access != CS_ROOM_OPEN || out->published || (has_log && out->provisional))
        return out && out->access != CS_ROOM_OPEN;
    out->sought = true;
    out->known &= has_log;
    cs_publication_schedule(self, out, &self->changed);
    if (out->known || self->nats->unreachable)
        return false;
    out->access = CS_ROOM_HELD_FOR_LOOKUP;
    out->hold_until_tick = self->ticks + HOLD_TICKS;
    LIST_INSERT_HEAD(&self->held, out, in_held);
    return true;
}

static bool owes(void *context, const char *room) {
    const cs_publication *out = cs_publication_find(context, room);
    return out && out->behind;
}

/* Delayed viewers at the edges have yet to play the end of this log. */
static void on_ending(void *context, const char *room) {
    cs_origin *self = context;
    const cs_store *store = &self->nats->config->store;
    on_changed(self, room);
    cs_publication *out = cs_publication_find(self, room);
    if (out && out->provisional) { /* the director wants an empty room, whatever the stream has */
        out->provisional = false;
        out->overrides = true;
    }
    cs_ended_log *log = out && self->ended < ENDED_MAX ? malloc(sizeof *log) : NULL;
    cs_error ignored;
    if (!log || store->open(store->context, room, &log->file, &ignored) <= 0) {
        free(log);
        return;
    }
    STAILQ_INSERT_TAIL(&out->ended, log, link);
    self->ended++;
}

/* Jobs ------------------------------------------------------------------------------------------*/

static void publish_off_the_loop(cs_job *job) {
    cs_room_job *task = (cs_room_job *)job;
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
    cs_room_job *task = (cs_room_job *)job;
    if (task->status == NATS_OK) {
        task->publication->last = task->chunk;
        task->publication->continues = task->publication->published = true;
        task->publication->provisional = task->publication->overrides = false;
        task->origin->nats->metrics->messages++;
    }
    cs_room_job_finish(task);
}

static int publish(cs_origin *self, cs_publication *out, cs_chunk *chunk, cs_error *error) {
    const cs_hub_config *config = self->nats->config;
    cs_room_job *task = calloc(1, sizeof *task);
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
    cs_room_job_start(self, out, task, publish_off_the_loop, on_published);
    return 1;
}

/* 1 if a job is under way, 0 if the stream has all of this log, or an error. */
static int advance(cs_origin *self, cs_publication *out, cs_log *log, cs_error *error) {
    const cs_hub_config *config = self->nats->config;
    if (!out->known)
        return cs_look_up_room(self, out, true, error);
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

/* For a room with no log. One whose log has been moved away is about to be given a new log, which
 * must not pass for provisional. And letting a joiner in may have loaded the room anew. */
static void forget_unless_in_use(cs_origin *self, cs_publication *out) {
    if (out->access != CS_ROOM_OPEN ||
        (!out->provisional && cs_relay_is_loaded(self->nats->hub, out->room)))
        cs_publication_set_behind(self, out, false);
    else
        cs_publication_forget(self, out);
}

static void serve(cs_origin *self, cs_publication *out) {
    cs_error error;
    cs_log log;
    int opened = cs_publication_open_log(self, out, &log, &error);
    int result = opened > 0 ? advance(self, out, &log, &error) : opened;
    if (!opened && out->sought && cs_relay_is_loaded(self->nats->hub, out->room))
        opened = result = cs_look_up_room(self, out, false, &error);
    cs_publication_close_log(self, out, &log);
    cs_publication_enqueue(out, NULL);
    if (result < 0)
        cs_nats_warn(self->nats, out->room, &error);
    if (!opened) {
        cs_publication_set_access(self, out, CS_ROOM_OPEN);
        forget_unless_in_use(self, out);
    } else if (result <= 0 && !STAILQ_EMPTY(&out->ended)) {
        cs_publication_drop_ended(self, out);
        cs_publication_enqueue(out, &self->changed);
    } else if (result < 0) {
        cs_publication_enqueue(out, &self->failed);
    } else if (result == 0) {
        cs_publication_set_behind(self, out, false);
    }
}

/* Half of the pool is left for live changes, and one of it for probes. */
static cs_publication *next_to_serve(const cs_origin *self) {
    if (!TAILQ_EMPTY(&self->changed))
        return self->busy < CS_POOL_SIZE - 1 ? TAILQ_FIRST(&self->changed) : NULL;
    return self->busy < CS_POOL_SIZE / 2 ? TAILQ_FIRST(&self->background) : NULL;
}

static void before_sleep(cs_nats *nats) {
    cs_publication *out;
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

static void publish_again(cs_origin *self, cs_publication *out) {
    if (self->ticks >= out->again_tick) {
        out->again = true;
        out->again_tick = self->ticks + AGAIN_TICKS;
    }
    out->known = false;
    cs_publication_schedule(self, out, &self->changed);
}

static void receive(cs_nats *nats, const char *room, uintptr_t token, natsMsg *probe) {
    cs_origin *self = nats->state;
    cs_publication *out = cs_publication_find(self, room);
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
    cs_origin *self = nats->state;
    for (cs_publication *out = TAILQ_FIRST(&self->all); out; out = TAILQ_NEXT(out, in_all)) {
        out->known = false;
        out->silences_left = out->silences_left ? CS_SILENCES_NEEDED : 0;
        cs_publication_set_behind(self, out, true);
        if (out->queued != &self->changed)
            cs_publication_enqueue(out, out->queued == &self->failed ? &self->changed
                                                                     : &self->background);
    }
}

/* While NATS is away nothing is served, so rooms that were only looked into would pile up. */
static void forget_unused(cs_origin *self) {
    for (cs_publication *out = TAILQ_FIRST(&self->changed), *next; out; out = next) {
        next = TAILQ_NEXT(out, in_queue);
        if (out->provisional && !out->behind && !cs_relay_is_loaded(self->nats->hub, out->room))
            cs_publication_forget(self, out);
    }
}

static void tick(cs_nats *nats) {
    cs_origin *self = nats->state;
    self->ticks++;
    for (cs_publication *out = LIST_FIRST(&self->held), *next; out; out = next) {
        next = LIST_NEXT(out, in_held);
        if (self->ticks >= out->hold_until_tick || nats->unreachable)
            cs_publication_set_access(self, out, CS_ROOM_OPEN);
    }
    if (self->ticks % RETRY_TICKS)
        return;
    if (nats->unreachable)
        forget_unused(self);
    while (!TAILQ_EMPTY(&self->failed))
        cs_publication_enqueue(TAILQ_FIRST(&self->failed), &self->background);
    if (self->ticks % SWEEP_TICKS)
        return;
    for (cs_publication *out = TAILQ_FIRST(&self->all); out; out = TAILQ_NEXT(out, in_all))
        cs_publication_schedule(self, out, &self->background);
}

static void add_log(void *context, const char *name, cs_file_kind kind, const char *room) {
    cs_publication *out = kind == CS_FILE_LOG ? cs_publication_get(context, room) : NULL;
    (void)name;
    if (!out)
        return;
    out->provisional = false;
    cs_publication_set_behind(context, out, true);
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
    cs_origin *self = nats->state = calloc(1, sizeof *self);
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
    cs_origin *self = nats->state;
    for (cs_publication *out = TAILQ_FIRST(&self->all), *next; out; out = next) {
        next = TAILQ_NEXT(out, in_all);
        cs_publication_forget(self, out);
    }
    free(self);
}

const cs_nats_role cs_origin_role = {open_origin, connected,    tick,       before_sleep,
                                     receive,     close_origin, "camsyncd", true};
