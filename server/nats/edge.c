/* Follows each room that the hub has in memory, from the stream into the hub.
 *
 * A parcel is used only if it starts where the last one ended, or opens a run. Each second a survey
 * probes the origin's clock and, if nothing has come, looks at the end of the stream: whatever has
 * gone wrong, the cure is to read again from where that says to start.
 */
#include "proto/clock.h"
#include "server/nats/link.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SURVEY_TICKS = 1000 / CS_NATS_TICK_MS,
    PROBES_MAX = 6, /* in a survey: as many as the clock may need to lock */
    PENDING_MESSAGES = 1 << 19,
    PENDING_BYTES = 64 << 20 /* above the 32 MiB that the server's flow control allows */
};
#define HEARTBEAT_NS (INT64_C(5) * 1000000000)

typedef struct inlet {
    LIST_ENTRY(inlet) link;
    TAILQ_ENTRY(inlet) in_due;
    bool due;
    char room[CS_NAME_SIZE];
    natsSubscription *subscription;
    uintptr_t token;  /* of the subscription; 0 if a new one is needed */
    uint64_t run;     /* of the hub's log, or 0 */
    cs_parcel last;   /* with no body; zero if the place in the stream is lost */
    cs_buffer frames; /* the start of a frame whose rest is to come */
    cs_clock clock;   /* of origin time */
    /* Joiners wait until the copy has what the origin had; or, if that is silent, the stream. */
    bool behind, surveyed;
    cs_standing goal;
    uint64_t goal_seq;
    bool busy, heard;  /* heard: a parcel has been used since the last survey */
    bool missing;      /* the stream lacks what is needed, so the origin is to publish it again */
    uint64_t broke_at; /* the offset at which the parcels last failed to follow on */
    unsigned stalls, rest_ticks;
} inlet;

typedef struct edge {
    cs_nats *nats;
    LIST_HEAD(, inlet) inlets;
    TAILQ_HEAD(, inlet) due; /* for a survey that no joiner waits on */
    uintptr_t tokens;
} edge;

typedef struct errand {
    cs_job job;
    edge *edge;
    inlet *inlet;
    natsStatus status;
    /* A survey. */
    bool missing, look;
    cs_standing own; /* if the origin is no further on, there is no need to look */
    int probes, answers;
    struct {
        int64_t sent_us, received_us;
        cs_standing standing;
    } samples[PROBES_MAX];
    cs_parcel head;
    /* A subscription. */
    uint64_t from_seq;
    uintptr_t token;
    natsSubscription *subscription;
} errand;

static int64_t now_us(const edge *self) {
    return self->nats->config->now_us(self->nats->config->context);
}

static int64_t origin_us(const edge *self, const inlet *in) {
    return llround(cs_clock_room_us(&in->clock, now_us(self)));
}

static inlet *find(const edge *self, const char *room) {
    inlet *in = LIST_FIRST(&self->inlets);
    while (in && strcmp(in->room, room) != 0)
        in = LIST_NEXT(in, link);
    return in;
}

static void set_behind(const edge *self, inlet *in, bool behind) {
    self->nats->metrics->rooms_behind += (uint64_t)(behind - in->behind);
    in->behind = behind;
    cs_replica_set_behind(self->nats->hub, in->room, behind);
}

static void admit_if_caught_up(const edge *self, inlet *in) {
    if (!in->behind || !in->surveyed)
        return;
    cs_standing own = cs_relay_standing(self->nats->hub, in->room);
    if (in->goal.epoch ? in->last.run && own.epoch == in->goal.epoch && own.rev >= in->goal.rev
                       : in->last.seq >= in->goal_seq)
        set_behind(self, in, false);
}

static void lose_place(inlet *in) {
    in->last = (cs_parcel){0};
    in->token = 0;
    in->stalls = 0;
    cs_buffer_free(&in->frames);
}

/* Parcels ---------------------------------------------------------------------------------------*/

static int append_frames(const edge *self, inlet *in, cs_bytes bytes, cs_error *error) {
    cs_log log = {.source = cs_source_on(&bytes)};
    cs_frame frame;
    int result;
    while ((result = cs_log_next(&log, &frame, error)) > 0) {
        cs_bytes whole = {bytes.data + frame.offset, (size_t)(log.offset - frame.offset)};
        if ((result = cs_replica_append(self->nats->hub, in->room, &frame, whole, error)))
            break;
    }
    cs_log_close(&log);
    return !result && log.torn ? cs_fail(error, CS_E_DAMAGED, "a frame is cut short") : result;
}

static int take_body(const edge *self, inlet *in, const cs_parcel *parcel, cs_error *error) {
    bool whole = parcel->end >= parcel->frame_end;
    if (whole && !in->frames.size)
        return append_frames(self, in, parcel->body, error);
    if (in->frames.size > 2 * CS_SNAPSHOT_MAX)
        return cs_fail(error, CS_E_DAMAGED, "a frame is too long");
    cs_write_raw(&in->frames, parcel->body.data, parcel->body.size);
    if (in->frames.failed)
        return cs_fail_memory(error);
    if (!whole)
        return CS_OK;
    int result = append_frames(self, in, cs_written(&in->frames), error);
    cs_buffer_free(&in->frames);
    return result;
}

/* In the run that the hub already has, it drops the revisions that it is given again. */
static int open_run(const edge *self, inlet *in, const cs_parcel *parcel, cs_error *error) {
    cs_log_header header = {.epoch = parcel->epoch, .created_unix_us = parcel->created_unix_us};
    cs_buffer_free(&in->frames);
    if (parcel->run == in->run)
        return CS_OK;
    if (cs_relay_standing(self->nats->hub, in->room).epoch == parcel->epoch) {
        set_behind(self, in, true);
        in->surveyed = false;
    }
    /* A room that appears while it is watched is about as old as its first record. */
    if (!in->clock.count && !in->behind)
        cs_clock_guess(&in->clock, now_us(self), parcel->created_unix_us + parcel->commit_us);
    cs_name_copy(header.room, in->room);
    int result =
        cs_replica_begin(self->nats->hub, &header, parcel->commit_us, origin_us(self, in), error);
    in->run = result ? 0 : parcel->run;
    in->rest_ticks = 0;
    return result;
}

/* A break may be the link's fault, so it is read again. The second time, it is the stream's. */
static void pass_over(inlet *in) {
    if (in->last.run && in->last.end != in->broke_at) {
        in->broke_at = in->last.end;
        lose_place(in);
    } else {
        in->last = (cs_parcel){0};
        in->missing = true;
    }
}

static int take_parcel(const edge *self, inlet *in, const cs_parcel *parcel, cs_error *error) {
    bool follows = parcel->run == in->last.run && parcel->offset == in->last.end;
    bool opens = parcel->opens && (!parcel->start || !in->last.run);
    if (!follows && !opens) {
        pass_over(in);
        return CS_OK;
    }
    int result = follows ? CS_OK : open_run(self, in, parcel, error);
    if (result || (result = take_body(self, in, parcel, error)))
        return result;
    in->last = *parcel;
    in->last.body = (cs_bytes){0};
    in->heard = true;
    in->stalls = 0;
    in->missing = false;
    admit_if_caught_up(self, in);
    return CS_OK;
}

static int take_message(const edge *self, inlet *in, natsMsg *message, cs_error *error) {
    jsMsgMetaData *about = NULL;
    cs_parcel parcel;
    if (libnats.natsMsg_GetMetaData(&about, message) != NATS_OK)
        return CS_OK;
    bool sound = cs_parcel_decode(cs_nats_body(message), about->Sequence.Stream, &parcel);
    libnats.jsMsgMetaData_Destroy(about);
    self->nats->metrics->messages++;
    if (sound)
        return take_parcel(self, in, &parcel, error);
    cs_error_set(error, CS_E_VERSION, "skipping a NATS message that this camsyncd cannot read");
    cs_nats_complain(self->nats, in->room, error);
    return CS_OK;
}

static void receive(cs_nats *nats, const char *room, uintptr_t token, natsMsg *message) {
    inlet *in = find(nats->state, room);
    cs_error error;
    if (in && in->token == token && take_message(nats->state, in, message, &error)) {
        cs_error_set(&error, error.code, "cannot follow the room: %s", error.text);
        cs_nats_complain(nats, room, &error);
        lose_place(in);
    }
    libnats.natsMsg_Destroy(message);
}

/* Errands ---------------------------------------------------------------------------------------*/

static void dispatch(edge *self, inlet *in, const errand *plan) {
    errand *task = malloc(sizeof *task);
    if (!task)
        return;
    *task = *plan;
    task->edge = self;
    task->inlet = in;
    task->status = NATS_ERR;
    in->busy = true;
    cs_crew_submit(&self->nats->crew, &task->job);
}

/* Returns whether it went well. */
static bool conclude(const errand *task) {
    cs_error error;
    task->inlet->busy = false;
    if (task->status != NATS_OK && task->status != NATS_CONNECTION_CLOSED) {
        cs_error_set(&error, CS_E_NETWORK, "cannot read from NATS, and will try again: %s",
                     libnats.natsStatus_GetText(task->status));
        cs_nats_complain(task->edge->nats, NULL, &error);
    }
    return task->status == NATS_OK && task->edge->nats->metrics->connected;
}

static void subscribe_off_the_loop(cs_job *job) {
    errand *task = (errand *)job;
    jsSubOptions options = {.Stream = CS_STREAM,
                            .ManualAck = true,
                            .Config = {.DeliverPolicy = js_DeliverByStartSequence,
                                       .OptStartSeq = task->from_seq,
                                       .AckPolicy = js_AckNone,
                                       .FlowControl = true,
                                       .Heartbeat = HEARTBEAT_NS,
                                       .MemoryStorage = true,
                                       .Replicas = 1}};
    task->status =
        libnats.js_Subscribe(&task->subscription, task->edge->nats->stream,
                             cs_subject_of_room(CS_LOG_SUBJECTS, task->inlet->room).text,
                             cs_nats_deliver, cs_nats_token(task->token), NULL, &options, NULL);
    if (task->status == NATS_OK)
        libnats.natsSubscription_SetPendingLimits(task->subscription, PENDING_MESSAGES,
                                                  PENDING_BYTES);
}

static void on_subscribed(cs_job *job) {
    const errand *task = (errand *)job;
    task->inlet->subscription = task->subscription;
    if (!conclude(task))
        task->inlet->token = 0;
    free(job);
}

static void subscribe(edge *self, inlet *in, const cs_parcel *head) {
    if (head->seq < in->last.seq)
        lose_place(in);
    cs_nats_unsubscribe(self->nats, &in->subscription);
    in->token = ++self->tokens;
    uint64_t from_seq = in->last.run ? in->last.seq + 1 : head->run ? cs_parcel_start(head) : 1;
    dispatch(self, in,
             &(errand){.job = {.work = subscribe_off_the_loop, .done = on_subscribed},
                       .from_seq = from_seq,
                       .token = in->token});
}

static bool probe(errand *task) {
    const char *body = task->missing && !task->answers ? CS_PROBE_MISSING : "";
    natsMsg *answer;
    task->samples[task->answers].sent_us = now_us(task->edge);
    task->status = cs_nats_probe(task->edge->nats, task->inlet->room, body, &answer);
    task->samples[task->answers].received_us = now_us(task->edge);
    bool answered =
        answer && cs_standing_decode(cs_nats_body(answer), &task->samples[task->answers].standing);
    libnats.natsMsg_Destroy(answer);
    return answered;
}

static void survey_off_the_loop(cs_job *job) {
    errand *task = (errand *)job;
    natsMsg *message = NULL;
    while (task->answers < task->probes && probe(task))
        task->answers++;
    if (task->answers && task->own.epoch == task->samples[0].standing.epoch &&
        task->own.rev == task->samples[0].standing.rev)
        task->look = false;
    if (task->status == NATS_OK && task->look)
        task->status = cs_nats_last(task->edge->nats, task->inlet->room, &message, &task->head);
    task->head.body = (cs_bytes){0};
    libnats.natsMsg_Destroy(message);
}

static void take_samples(const edge *self, inlet *in, const errand *task) {
    for (int i = 0; i < task->answers; i++)
        cs_clock_add(&in->clock, task->samples[i].sent_us, task->samples[i].standing.origin_us,
                     task->samples[i].received_us);
    self->nats->metrics->probes += (uint64_t)task->answers;
    cs_replica_set_time(self->nats->hub, in->room, origin_us(self, in));
}

/* A goal stands while its epoch does, or a busy room's would never be reached. */
static void set_goal(inlet *in, const errand *task) {
    cs_standing told = task->answers ? task->samples[task->answers - 1].standing : (cs_standing){0};
    if (!in->surveyed || told.epoch != in->goal.epoch || told.rev < in->goal.rev)
        in->goal = told;
    in->goal_seq = task->head.run ? task->head.seq : 0;
    in->surveyed = true;
}

static void take_head(edge *self, inlet *in, const errand *task) {
    const cs_parcel *head = &task->head;
    bool lacking = head->run && (head->run != in->last.run || head->end > in->last.end);
    in->missing |= !head->run && !in->last.run;
    in->stalls = lacking && !in->heard ? in->stalls + 1 : 0;
    if (in->stalls > (in->behind ? SURVEY_TICKS : 1))
        lose_place(in);
    if (!in->token) {
        set_behind(self, in, true);
        in->surveyed = false;
        subscribe(self, in, head);
    }
    set_goal(in, task);
    admit_if_caught_up(self, in);
}

static void on_surveyed(cs_job *job) {
    const errand *task = (errand *)job;
    if (conclude(task)) {
        take_samples(task->edge, task->inlet, task);
        if (task->look)
            take_head(task->edge, task->inlet, task);
    }
    free(job);
}

static void set_due(edge *self, inlet *in, bool due) {
    if (due && !in->due)
        TAILQ_INSERT_TAIL(&self->due, in, in_due);
    if (!due && in->due)
        TAILQ_REMOVE(&self->due, in, in_due);
    in->due = due;
}

static void survey(edge *self, inlet *in) {
    bool steady = in->token && in->last.run && !in->behind;
    set_due(self, in, false);
    if (in->busy || !self->nats->metrics->connected)
        return;
    dispatch(
        self, in,
        &(errand){.job = {.work = survey_off_the_loop, .done = on_surveyed},
                  .probes = cs_clock_locked(&in->clock) ? 1 : PROBES_MAX,
                  .missing = in->missing,
                  .own = steady ? cs_relay_standing(self->nats->hub, in->room) : (cs_standing){0},
                  .look = !in->heard || !steady});
    in->heard = false;
    in->rest_ticks = SURVEY_TICKS - 1;
}

/* The role --------------------------------------------------------------------------------------*/

/* Until the origin answers, this machine's wall clock stands in for its clock. */
static inlet *add_inlet(edge *self, const char *room) {
    const cs_hub_config *config = self->nats->config;
    inlet *in = calloc(1, sizeof *in);
    if (!in)
        return NULL;
    cs_name_copy(in->room, room);
    cs_clock_guess(&in->clock, now_us(self), config->unix_us(config->context));
    LIST_INSERT_HEAD(&self->inlets, in, link);
    return in;
}

static void on_wanted(void *context, const char *room) {
    edge *self = context;
    inlet *in = find(self, room);
    if (!in && !(in = add_inlet(self, room)))
        return;
    self->nats->metrics->rooms_behind += !in->behind;
    in->behind = true;
    in->surveyed = false;
    in->run = 0;
    lose_place(in);
    survey(self, in);
}

static void drop(edge *self, inlet *in) {
    set_due(self, in, false);
    self->nats->metrics->rooms_behind -= in->behind;
    cs_nats_unsubscribe(self->nats, &in->subscription);
    cs_buffer_free(&in->frames);
    LIST_REMOVE(in, link);
    free(in);
}

static void connected(cs_nats *nats) {
    edge *self = nats->state;
    for (inlet *in = LIST_FIRST(&self->inlets); in; in = LIST_NEXT(in, link)) {
        in->token = 0;
        survey(self, in);
    }
}

static void tick(cs_nats *nats) {
    edge *self = nats->state;
    for (inlet *in = LIST_FIRST(&self->inlets), *next; in; in = next) {
        next = LIST_NEXT(in, link);
        if (!cs_replica_keep(nats->hub, in->room) && !in->busy)
            drop(self, in);
        else if (in->behind)
            survey(self, in);
        else if (in->rest_ticks)
            in->rest_ticks--;
        else
            set_due(self, in, true);
    }
}

/* Half of the crew is left for joiners. */
static void before_sleep(cs_nats *nats) {
    edge *self = nats->state;
    while (!TAILQ_EMPTY(&self->due) && nats->crew.under_way < CS_CREW_SIZE / 2)
        survey(self, TAILQ_FIRST(&self->due));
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
    for (inlet *in = LIST_FIRST(&self->inlets), *next; in; in = next) {
        next = LIST_NEXT(in, link);
        drop(self, in);
    }
    free(self);
}

const cs_nats_role cs_edge_role = {open_edge, connected, tick, before_sleep, receive, close_edge};
