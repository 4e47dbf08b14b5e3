#include "server/nats/edge.h"

#include "proto/clock.h"
#include "server/nats/fetch.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum {
    POLL_TICKS = 1000 / CS_NATS_TICK_MS,
    STALE_TICKS = 5 * POLL_TICKS, /* with NATS out of reach for this long, viewers are told */
    UNPUBLISHED_SECONDS = 5, /* after which a change that is not in the stream counts as lost */
    PROBES_MAX = 6           /* in a poll: as many as the clock may need to lock */
};
#define HEARTBEAT_NS (INT64_C(5) * 1000000000)

typedef struct followed_room {
    char name[CS_NAME_SIZE]; /* first: it is the key of the tree */
    LIST_ENTRY(followed_room) link;
    TAILQ_ENTRY(followed_room) in_due;
    bool due;
    natsSubscription *subscription;
    uintptr_t token;  /* of the subscription; 0 if a new one is needed */
    uint64_t run;     /* of the hub's log, or 0 */
    cs_chunk last;    /* with no body; zero if the place in the stream is lost */
    cs_buffer frames; /* the start of a frame whose rest is to come */
    cs_clock clock;   /* of origin time */
    /* Joiners wait until the copy has what the origin had; or, if that is silent, the stream. */
    bool behind, polled;
    cs_standing goal;
    uint64_t goal_seq;
    bool busy, heard;  /* heard: a chunk has been used since the last poll */
    bool missing;      /* the stream lacks what is needed, so the origin is to publish it again */
    uint64_t broke_at; /* the offset at which the chunks last failed to follow on */
    unsigned unpublished; /* polls in a row in which the origin had more, and the stream had not */
    unsigned stalls, wait_ticks;
} followed_room;

typedef struct edge {
    cs_nats *nats;
    LIST_HEAD(, followed_room) rooms;
    TAILQ_HEAD(, followed_room) due; /* for a poll that no joiner waits on */
    void *by_name;                   /* a tree of the same rooms */
    uintptr_t tokens;
    unsigned ticks_away; /* since NATS was last in reach */
} edge;

typedef struct room_job {
    cs_job job;
    edge *edge;
    followed_room *room;
    natsStatus status;
    /* A poll. */
    bool missing, look;
    cs_standing own; /* if the origin is no further on, there is no need to look */
    int probes, answers;
    struct {
        int64_t sent_us, received_us;
        cs_standing standing;
    } samples[PROBES_MAX];
    cs_chunk head;
    uint64_t after_seq; /* the messages after this one are to be read directly; 0 for none */
    cs_backlog backlog;
    /* A subscription. */
    uint64_t from_seq;
    uintptr_t token;
    natsSubscription *subscription;
} room_job;

static int64_t now_us(const edge *self) {
    return self->nats->config->now_us(self->nats->config->context);
}

static int64_t origin_us(const edge *self, const followed_room *in) {
    return llround(cs_clock_room_us(&in->clock, now_us(self)));
}

static int by_name(const void *a, const void *b) {
    return strcmp(a, b);
}

static followed_room *find(const edge *self, const char *room) {
    followed_room **found = tfind(room, &self->by_name, by_name);
    return found ? *found : NULL;
}

static void set_behind(const edge *self, followed_room *in, bool behind) {
    self->nats->metrics->rooms_behind += (uint64_t)(behind - in->behind);
    in->behind = behind;
    cs_replica_set_behind(self->nats->hub, in->name, behind);
}

static void admit_if_caught_up(const edge *self, followed_room *in) {
    if (!in->behind || !in->polled)
        return;
    cs_standing own = cs_relay_standing(self->nats->hub, in->name);
    if (in->goal.epoch ? in->last.run && own.epoch == in->goal.epoch && own.rev >= in->goal.rev
                       : in->last.seq >= in->goal_seq)
        set_behind(self, in, false);
}

static void lose_place(followed_room *in) {
    in->last = (cs_chunk){0};
    in->token = 0;
    in->stalls = 0;
    cs_buffer_free(&in->frames);
}

/* Chunks ---------------------------------------------------------------------------------------*/

static int append_frames(const edge *self, followed_room *in, cs_bytes bytes, cs_error *error) {
    cs_log log = {.source = cs_source_on(&bytes)};
    cs_frame frame;
    int result;
    while ((result = cs_log_next(&log, &frame, error)) > 0) {
        cs_bytes whole = {bytes.data + frame.offset, (size_t)(log.offset - frame.offset)};
        if ((result = cs_replica_append(self->nats->hub, in->name, &frame, whole, error)))
            break;
    }
    cs_log_close(&log);
    return !result && log.torn ? cs_fail(error, CS_E_DAMAGED, "a frame is cut short") : result;
}

static int take_body(const edge *self, followed_room *in, const cs_chunk *chunk, cs_error *error) {
    bool whole = chunk->end >= chunk->frame_end;
    if (whole && !in->frames.size)
        return append_frames(self, in, chunk->body, error);
    if (in->frames.size > 2 * CS_SNAPSHOT_MAX)
        return cs_fail(error, CS_E_DAMAGED, "a frame is too long");
    cs_write_raw(&in->frames, chunk->body.data, chunk->body.size);
    if (in->frames.failed)
        return cs_fail_memory(error);
    if (!whole)
        return CS_OK;
    int result = append_frames(self, in, cs_written(&in->frames), error);
    cs_buffer_free(&in->frames);
    return result;
}

/* In the run that the hub already has, it drops the revisions that it is given again. */
static int open_run(const edge *self, followed_room *in, const cs_chunk *chunk, cs_error *error) {
    cs_log_header header = {.epoch = chunk->epoch, .created_unix_us = chunk->created_unix_us};
    cs_buffer_free(&in->frames);
    if (chunk->run == in->run)
        return CS_OK;
    if (cs_relay_standing(self->nats->hub, in->name).epoch == chunk->epoch) {
        set_behind(self, in, true);
        in->polled = false;
    }
    /* A room that appears while it is watched is about as old as its first record. */
    if (!in->clock.count && !in->behind)
        cs_clock_guess(&in->clock, now_us(self), chunk->created_unix_us + chunk->commit_us);
    cs_name_copy(header.room, in->name);
    int result =
        cs_replica_begin(self->nats->hub, &header, chunk->commit_us, origin_us(self, in), error);
    in->run = result ? 0 : chunk->run;
    in->wait_ticks = 0;
    return result;
}

/* A gap may be a message that the connection dropped, so that part is read again. If the gap is
 * there a second time, the stream itself lacks the chunk. */
static void pass_over(followed_room *in) {
    if (in->last.run && in->last.end != in->broke_at) {
        in->broke_at = in->last.end;
        lose_place(in);
    } else {
        in->last = (cs_chunk){0};
        in->missing = true;
    }
}

static int take_chunk(const edge *self, followed_room *in, const cs_chunk *chunk, cs_error *error) {
    bool follows = chunk->run == in->last.run && chunk->offset == in->last.end;
    bool opens = chunk->opens && (!chunk->start || !in->last.run);
    if (!follows && !opens) {
        pass_over(in);
        return CS_OK;
    }
    int result = follows ? CS_OK : open_run(self, in, chunk, error);
    if (result || (result = take_body(self, in, chunk, error)))
        return result;
    in->last = *chunk;
    in->last.body = (cs_bytes){0};
    in->heard = true;
    in->stalls = in->unpublished = 0;
    in->missing = false;
    admit_if_caught_up(self, in);
    return CS_OK;
}

static void take_message(const edge *self, followed_room *in, const natsMsg *message,
                         uint64_t seq) {
    cs_chunk chunk;
    cs_error error;
    self->nats->metrics->messages++;
    if (!cs_chunk_decode(cs_nats_body(message), seq, &chunk)) {
        cs_error_set(&error, CS_E_VERSION,
                     "skipping a NATS message that this camsyncd cannot read");
        cs_nats_warn(self->nats, in->name, &error);
    } else if (take_chunk(self, in, &chunk, &error)) {
        cs_error_set(&error, error.code, "cannot follow the room: %s", error.text);
        cs_nats_warn(self->nats, in->name, &error);
        lose_place(in);
    }
}

static void receive(cs_nats *nats, const char *room, uintptr_t token, natsMsg *message) {
    followed_room *in = find(nats->state, room);
    jsMsgMetaData *about = NULL;
    if (in && in->token == token && libnats.natsMsg_GetMetaData(&about, message) == NATS_OK)
        take_message(nats->state, in, message, about->Sequence.Stream);
    libnats.jsMsgMetaData_Destroy(about);
    libnats.natsMsg_Destroy(message);
}

/* Jobs ------------------------------------------------------------------------------------------*/

static void dispatch(edge *self, followed_room *in, const room_job *plan) {
    room_job *task = malloc(sizeof *task);
    if (!task)
        return;
    *task = *plan;
    task->edge = self;
    task->room = in;
    task->status = NATS_ERR;
    in->busy = true;
    cs_pool_submit(&self->nats->pool, &task->job);
}

/* Returns whether it went well. */
static bool conclude(const room_job *task) {
    cs_error error;
    task->room->busy = false;
    if (task->status != NATS_OK && task->status != NATS_CONNECTION_CLOSED) {
        cs_error_set(&error, CS_E_NETWORK, "cannot read from NATS, and will try again: %s",
                     libnats.natsStatus_GetText(task->status));
        cs_nats_warn(task->edge->nats, NULL, &error);
    }
    return task->status == NATS_OK && task->edge->nats->metrics->connected;
}

static void subscribe_off_the_loop(cs_job *job) {
    room_job *task = (room_job *)job;
    jsSubOptions options = cs_fetch_options(task->from_seq);
    options.Config.FlowControl = true;
    options.Config.Heartbeat = HEARTBEAT_NS;
    task->status =
        libnats.js_Subscribe(&task->subscription, task->edge->nats->stream,
                             cs_subject_of_room(CS_LOG_SUBJECTS, task->room->name).text,
                             cs_nats_deliver, cs_nats_token(task->token), NULL, &options, NULL);
    if (task->status == NATS_OK)
        libnats.natsSubscription_SetPendingLimits(task->subscription, CS_PENDING_MESSAGES,
                                                  CS_PENDING_BYTES);
}

static void on_subscribed(cs_job *job) {
    const room_job *task = (room_job *)job;
    task->room->subscription = task->subscription;
    if (!conclude(task))
        task->room->token = 0;
    free(job);
}

static void subscribe(edge *self, followed_room *in, const cs_chunk *head) {
    if (head->seq < in->last.seq)
        lose_place(in);
    cs_nats_unsubscribe(self->nats, &in->subscription);
    in->token = ++self->tokens;
    uint64_t from_seq = in->last.run ? in->last.seq + 1 : head->run ? cs_chunk_start(head) : 1;
    dispatch(self, in,
             &(room_job){.job = {.work = subscribe_off_the_loop, .done = on_subscribed},
                         .from_seq = from_seq,
                         .token = in->token});
}

static bool probe(room_job *task) {
    const char *body = task->missing && !task->answers ? CS_PROBE_MISSING : "";
    natsMsg *answer;
    task->samples[task->answers].sent_us = now_us(task->edge);
    task->status = cs_nats_probe(task->edge->nats, task->room->name, body, &answer);
    task->samples[task->answers].received_us = now_us(task->edge);
    bool answered =
        answer && cs_standing_decode(cs_nats_body(answer), &task->samples[task->answers].standing);
    libnats.natsMsg_Destroy(answer);
    return answered;
}

static void poll_off_the_loop(cs_job *job) {
    room_job *task = (room_job *)job;
    natsMsg *message = NULL;
    while (task->answers < task->probes && probe(task))
        task->answers++;
    if (task->answers && task->own.epoch == task->samples[0].standing.epoch &&
        task->own.rev == task->samples[0].standing.rev)
        task->look = false;
    if (task->status == NATS_OK && task->look)
        task->status = cs_nats_last(task->edge->nats, task->room->name, &message, &task->head);
    task->head.body = (cs_bytes){0};
    if (task->after_seq && task->head.seq > task->after_seq)
        cs_fetch_backlog(task->edge->nats, message, task->after_seq, &task->backlog);
    else
        libnats.natsMsg_Destroy(message);
}

static void take_samples(const edge *self, followed_room *in, const room_job *task) {
    for (int i = 0; i < task->answers; i++)
        cs_clock_add(&in->clock, task->samples[i].sent_us, task->samples[i].standing.origin_us,
                     task->samples[i].received_us);
    self->nats->metrics->probes += (uint64_t)task->answers;
    cs_replica_set_time(self->nats->hub, in->name, origin_us(self, in));
}

/* A goal stands while its epoch does, or a busy room's would never be reached. */
static void set_goal(followed_room *in, const room_job *task) {
    cs_standing told = task->answers ? task->samples[task->answers - 1].standing : (cs_standing){0};
    if (!in->polled || told.epoch != in->goal.epoch || told.rev < in->goal.rev)
        in->goal = told;
    in->goal_seq = task->head.run ? task->head.seq : 0;
    in->polled = true;
}

/* A subscription that is merely slow would bring the same messages, so it is replaced. */
static void take_backlog(const edge *self, followed_room *in, const room_job *task) {
    if (in->last.seq != task->after_seq)
        return;
    for (size_t i = task->backlog.count; i-- > 0 && in->last.run;) {
        natsMsg *message = task->backlog.messages[i];
        take_message(self, in, message, libnats.natsMsg_GetSequence(message));
        in->token = 0;
    }
}

static bool origin_has_more(const edge *self, const followed_room *in, const room_job *task) {
    cs_standing own = cs_relay_standing(self->nats->hub, in->name),
                told = task->samples[0].standing;
    return task->answers && told.epoch && (told.epoch != own.epoch || told.rev > own.rev);
}

static void take_head(edge *self, followed_room *in, const room_job *task) {
    const cs_chunk *head = &task->head;
    bool lacking = head->run && (head->run != in->last.run || head->end > in->last.end);
    unsigned polls_per_second = in->behind ? POLL_TICKS : 1;
    in->unpublished = !lacking && origin_has_more(self, in, task) ? in->unpublished + 1 : 0;
    in->missing |= !head->run && !in->last.run;
    in->missing |= in->unpublished > UNPUBLISHED_SECONDS * polls_per_second;
    in->stalls = lacking && !in->heard ? in->stalls + 1 : 0;
    if (in->stalls > polls_per_second)
        lose_place(in);
    if (!in->token) {
        set_behind(self, in, true);
        in->polled = false;
        subscribe(self, in, head);
    }
    set_goal(in, task);
    admit_if_caught_up(self, in);
}

static void on_polled(cs_job *job) {
    room_job *task = (room_job *)job;
    if (conclude(task)) {
        take_samples(task->edge, task->room, task);
        take_backlog(task->edge, task->room, task);
        if (task->look)
            take_head(task->edge, task->room, task);
    }
    cs_backlog_free(&task->backlog);
    free(job);
}

static void set_due(edge *self, followed_room *in, bool due) {
    if (due && !in->due)
        TAILQ_INSERT_TAIL(&self->due, in, in_due);
    if (!due && in->due)
        TAILQ_REMOVE(&self->due, in, in_due);
    in->due = due;
}

static void poll_room(edge *self, followed_room *in) {
    bool steady = in->token && in->last.run && !in->behind;
    set_due(self, in, false);
    if (in->busy || !self->nats->metrics->connected)
        return;
    dispatch(
        self, in,
        &(room_job){.job = {.work = poll_off_the_loop, .done = on_polled},
                    .probes = cs_clock_locked(&in->clock) ? 1 : PROBES_MAX,
                    .missing = in->missing,
                    .after_seq = !in->token || in->stalls ? in->last.seq : 0,
                    .own = steady ? cs_relay_standing(self->nats->hub, in->name) : (cs_standing){0},
                    .look = !in->heard || !steady});
    in->heard = false;
    in->wait_ticks = POLL_TICKS - 1;
}

/* The role --------------------------------------------------------------------------------------*/

/* Until the origin answers, this machine's wall clock stands in for its clock. */
static followed_room *add_room(edge *self, const char *room) {
    const cs_hub_config *config = self->nats->config;
    followed_room *in = calloc(1, sizeof *in);
    if (!in)
        return NULL;
    cs_name_copy(in->name, room);
    if (!tsearch(in, &self->by_name, by_name)) {
        free(in);
        return NULL;
    }
    cs_clock_guess(&in->clock, now_us(self), config->unix_us(config->context));
    LIST_INSERT_HEAD(&self->rooms, in, link);
    return in;
}

static void on_wanted(void *context, const char *room) {
    edge *self = context;
    followed_room *in = find(self, room);
    if (!in && !(in = add_room(self, room)))
        return;
    self->nats->metrics->rooms_behind += !in->behind;
    in->behind = true;
    in->polled = false;
    in->run = 0;
    lose_place(in);
    poll_room(self, in);
}

static void drop(edge *self, followed_room *in) {
    set_due(self, in, false);
    self->nats->metrics->rooms_behind -= in->behind;
    cs_nats_unsubscribe(self->nats, &in->subscription);
    cs_buffer_free(&in->frames);
    LIST_REMOVE(in, link);
    tdelete(in, &self->by_name, by_name);
    free(in);
}

static void connected(cs_nats *nats) {
    edge *self = nats->state;
    for (followed_room *in = LIST_FIRST(&self->rooms); in; in = LIST_NEXT(in, link)) {
        if (self->ticks_away >= STALE_TICKS)
            cs_replica_set_stale(nats->hub, in->name, false);
        in->token = 0;
        poll_room(self, in);
    }
}

static void tick(cs_nats *nats) {
    edge *self = nats->state;
    self->ticks_away = nats->metrics->connected ? 0 : self->ticks_away + 1;
    for (followed_room *in = LIST_FIRST(&self->rooms), *next; in; in = next) {
        next = LIST_NEXT(in, link);
        if (self->ticks_away >= STALE_TICKS && in->run)
            cs_replica_set_stale(nats->hub, in->name, true);
        if (!cs_replica_keep(nats->hub, in->name) && !in->busy)
            drop(self, in);
        else if (in->behind)
            poll_room(self, in);
        else if (in->wait_ticks)
            in->wait_ticks--;
        else
            set_due(self, in, true);
    }
}

/* Half of the pool is left for joiners. */
static void before_sleep(cs_nats *nats) {
    edge *self = nats->state;
    while (!TAILQ_EMPTY(&self->due) && nats->pool.under_way < CS_POOL_SIZE / 2)
        poll_room(self, TAILQ_FIRST(&self->due));
}

static int open_edge(cs_nats *nats, cs_folder *folder, cs_error *error) {
    edge *self = nats->state = calloc(1, sizeof *self);
    (void)folder;
    if (!self)
        return cs_fail_memory(error);
    self->nats = nats;
    TAILQ_INIT(&self->due);
    cs_hub_set_relay(nats->hub, (cs_relay){.context = self, .wanted = on_wanted});
    return CS_OK;
}

static void close_edge(cs_nats *nats) {
    edge *self = nats->state;
    for (followed_room *in = LIST_FIRST(&self->rooms), *next; in; in = next) {
        next = LIST_NEXT(in, link);
        drop(self, in);
    }
    free(self);
}

const cs_nats_role cs_edge_role = {open_edge,  connected,       tick, before_sleep, receive,
                                   close_edge, "camsyncd edge", false};
