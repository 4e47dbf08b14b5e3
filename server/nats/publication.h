/* An origin's state: one publication for each room, the queues in which those wait to be served,
 * and the job that a room may have under way. */
#ifndef CS_NATS_PUBLICATION_H
#define CS_NATS_PUBLICATION_H

#include "server/nats/link.h"

enum {
    /* A rival counts as gone after this many lookups, a second apart, with no answer from it. That
     * is longer than it takes to reconnect, so the loss of a NATS server does not move the room. */
    CS_SILENCES_NEEDED = 5
};

typedef struct cs_ended_log {
    STAILQ_ENTRY(cs_ended_log) link;
    void *file;
} cs_ended_log;

typedef TAILQ_HEAD(cs_publications, cs_publication) cs_publications;

typedef struct cs_publication {
    char room[CS_NAME_SIZE]; /* first: it is the key of the tree */
    TAILQ_ENTRY(cs_publication) in_all, in_queue;
    cs_publications *queued;
    STAILQ_HEAD(, cs_ended_log)
    ended; /* logs that were reset before they were published, oldest first */
    natsSubscription *probes;
    uintptr_t probes_attempt; /* the connection that has them */
    cs_chunk last;            /* with no body */
    bool known;               /* `last.seq` is the stream's last for the room, or 0 for none */
    bool continues;           /* and the next chunk can follow on from `last` */
    bool again;               /* an edge has asked for the room to be published afresh */
    unsigned again_tick;      /* before which that is not done a second time */
    bool busy;                /* it has a job under way */
    bool behind;              /* the stream may lack some of its log */
    bool provisional;      /* its log, if it has one, was begun here with no word from the stream */
    bool published;        /* by this process */
    bool overrides;        /* it was reset while provisional, and has not been published since */
    bool sought;           /* it is to be looked up even if it has no log */
    uint64_t restored_seq; /* the chunk of another origin's up to which it was last restored */
    uint64_t rival_seq;    /* the last chunk of another origin's that it has stood by for */
    unsigned silences_left; /* until a rival that it has seen, or seen a chunk of, counts as gone */
    enum {
        CS_ROOM_OPEN,
        CS_ROOM_HELD_FOR_LOOKUP,
        CS_ROOM_HELD_FOR_RESTORE,
        CS_ROOM_STANDING_BY
    } access;
    unsigned hold_until_tick;
    LIST_ENTRY(cs_publication) in_held; /* while it is held for a lookup */
} cs_publication;

typedef struct cs_origin {
    cs_nats *nats;
    uint64_t publisher; /* this daemon, as its chunks name it */
    void *tree;         /* of the publications, by room */
    LIST_HEAD(, cs_publication) held;
    cs_publications all;
    /* Served in this order; the last only after a wait. */
    cs_publications changed, background, failed;
    unsigned busy, ended; /* how many jobs and ended logs there are in all */
    unsigned ticks;
} cs_origin;

/* Publishing a chunk, looking a room up, or fetching its log. */
typedef struct cs_room_job {
    cs_job job;
    cs_origin *origin;
    cs_publication *publication;
    natsStatus status;
    jsErrCode code;
    cs_chunk chunk;
    uint64_t after_seq;
    cs_buffer encoded;
    natsMsg *message;
    natsSubscription *probes;
    bool subscribe, may_claim, has_log;
    bool claimed;         /* this process was the room's origin when it last looked */
    bool yields;          /* if another origin published last, it stands by before it claims */
    uint64_t rival_seq;   /* as in cs_publication */
    bool rival;           /* another daemon answers for the room */
    uint64_t rival_epoch; /* or 0 if it does not say */
} cs_room_job;

cs_publication *cs_publication_find(const cs_origin *self, const char *room);
/* Adds it if need be. NULL when out of memory. */
cs_publication *cs_publication_get(cs_origin *self, const char *room);
/* With NULL, it leaves its queue. */
void cs_publication_enqueue(cs_publication *out, cs_publications *to);
void cs_publication_set_behind(cs_origin *self, cs_publication *out, bool behind);
/* The hub lets nobody into a room that is not open. */
void cs_publication_set_access(cs_origin *self, cs_publication *out, unsigned access);
/* A busy room is queued when its job ends. */
void cs_publication_schedule(cs_origin *self, cs_publication *out, cs_publications *in);
void cs_publication_drop_ended(cs_origin *self, cs_publication *out);
void cs_publication_forget(cs_origin *self, cs_publication *out);
/* The room's oldest log that may have more to publish: 1, 0 if it has none, or an error. */
int cs_publication_open_log(const cs_origin *self, const cs_publication *out, cs_log *log,
                            cs_error *error);
void cs_publication_close_log(const cs_origin *self, const cs_publication *out, cs_log *log);

void cs_room_job_start(cs_origin *self, cs_publication *out, cs_room_job *task,
                       void (*work)(cs_job *), void (*done)(cs_job *));
/* Frees the job, reports a failure, and queues the room again. */
void cs_room_job_finish(cs_room_job *task);

#endif
