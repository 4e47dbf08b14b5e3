/* The inside of a client.
 *
 * Records come from a link, a log or the client itself, and go through the mirror into `view`: the
 * room at play time. Each camera has a seat, with what is local to this machine: its follower, the
 * writer's own changes shown early, and the easing-in of changes that came late.
 */
#ifndef CS_CLIENT_H
#define CS_CLIENT_H

#include "client/api/sized.h"
#include "client/core/axes.h"
#include "client/core/link.h"
#include "client/core/stage.h"
#include "proto/log.h"

#include <math.h>

enum { CS_EVENTS_MAX = 256 };

/* A share that falls from 1 to exactly 0, in play time. */
typedef struct cs_fade {
    double start_us, length_us;
} cs_fade;

/* This client's last write to one parameter. */
typedef struct cs_stroke {
    cs_value value;
    uint64_t ticket;
    int64_t blend_us;
    bool answered; /* the next two are known */
    uint64_t rev;
    int64_t time_us;
    uint64_t newest_rev;  /* of the records received that set the parameter */
    uint64_t applied_rev; /* of the last one applied */
    int64_t applied_us;
    bool applied_as_cut;
} cs_stroke;

/* What a client keeps for a camera that it writes to. Masks are of parameters. */
typedef struct cs_pen {
    cs_record staged;
    cs_camera overlay; /* the camera with this client's writes, from when it made them */
    cs_camera shown;   /* the room's camera, with the overlay's `overlaid` parameters */
    uint64_t overlaid;
    uint64_t written; /* strokes that no other write has followed */
    cs_stroke strokes[CS_PARAM_END];

    enum { CS_LET_GO, CS_DRAGGING, CS_DENIED } drag;
    cs_record dragged;                 /* values that the drag has yet to send */
    uint64_t drag_ticket;              /* of its first request, or 0 */
    bool cuts;                         /* `dragged` ends a blend of the rig, so it is not blended */
    bool renew;                        /* the hold may have ended */
    double idle, until_send, frame_dt; /* real seconds */
    camsync_hand hand;
    bool hand_fresh; /* given since the last update */
    cs_error denial;
} cs_pen;

typedef struct cs_seat {
    char name[CS_NAME_SIZE];
    uint64_t serial;         /* seats are numbered as they are made */
    const cs_camera *camera; /* in `view`; NULL if only the pen has it */
    cs_follower *follower;
    cs_pen *pen;
    cs_shot shot;
    bool stale;                    /* the shot must be worked out again before it is used */
    bool changing;                 /* and at the next frame */
    bool unfollowed;               /* the follower has not seen the shot as it is now */
    double residue[CS_SLOT_COUNT]; /* what was shown, less what a late change says it was */
    cs_fade residue_fade, layer_fade;
} cs_seat;

typedef struct cs_replay {
    cs_log log;
    void (*close)(void *context);
    cs_bytes memory;
    double speed;
    int64_t next_us; /* when to read on */
    int64_t end_us;
    uint64_t measured_size;
} cs_replay;

struct camsync_client {
    cs_link *link;
    cs_replay *replay;
    int32_t axes;
    cs_error error;

    uint64_t epoch;
    cs_room view;
    cs_room settled;  /* live: advanced only as far as no record still to come can change */
    bool view_broken; /* it lacks a record, for want of memory, and is to be made again */
    bool playing;
    double play_us;

    cs_stage *stage;
    cs_engine_cast walls;
    cs_seat **seats; /* those of the view's cameras, in its order, then the rest */
    uint32_t seat_count;
    uint64_t seats_made;
    bool seats_broken;             /* a camera has no seat, for want of memory */
    cs_seat *takes[CS_LAYERS_MAX]; /* the seats of the view's takes */
    cs_fade take_fade;
    uint64_t last_ticket;

    camsync_event *events; /* a ring of CS_EVENTS_MAX */
    uint32_t event_first, event_count, events_dropped;
    bool keeps_records;
    cs_buffer records;
    size_t records_taken;
};

/* client.c. Live with a pipe, a replay with a source or config->log_data, otherwise local. The
 * client owns pipe and source, also if it cannot be made. `close_source` may be NULL. */
int cs_client_open(const camsync_config *config, const cs_pipe *pipe, const cs_source *source,
                   void (*close_source)(void *context), camsync_client **client);
/* Where a call with no client leaves its error. */
cs_error *cs_thread_error(void);

/* events.c. The event is the caller's to fill in. */
camsync_event *cs_event_add(camsync_client *client, int32_t type, const char *name);
camsync_event *cs_event_error(camsync_client *client, int32_t type, const cs_error *error);

/* playhead.c */
double cs_room_time_us(const camsync_client *client);
/* The room has a new clock. */
void cs_playhead_rebase(camsync_client *client);

static inline int64_t cs_play_us(const camsync_client *client) {
    return (int64_t)(client->play_us + (client->play_us < 0 ? -0.5 : 0.5));
}

/* mirror.c */
int cs_mirror_replace(camsync_client *client, cs_bytes snapshot, uint64_t epoch, cs_error *error);
int cs_mirror_push(camsync_client *client, cs_bytes bytes, cs_error *error);
/* Applies what is due by then, which is play time at the latest. */
int cs_mirror_apply(camsync_client *client, int64_t play_us);
bool cs_mirror_has_space(const camsync_client *client);

static inline int cs_mirror_advance(camsync_client *client) {
    return cs_mirror_apply(client, cs_play_us(client));
}

/* seat.c */
cs_seat *cs_seat_find(const camsync_client *client, const char *name);
cs_seat *cs_seat_add(camsync_client *client, const char *name);
/* The seat of a camera that there is to see, the program's for NULL; or an error. */
cs_seat *cs_seat_shown(camsync_client *client, const char *name);
/* Call whenever the view's cameras, rails or takes may have changed. */
int cs_seats_sync(camsync_client *client);
void cs_seats_restart(camsync_client *client);
void cs_seat_destroy(cs_seat *seat);
/* With the writer's overlay; NULL if there is no such camera. */
const cs_camera *cs_seat_camera(const cs_seat *seat);
/* Works the shot out again, at play time. */
void cs_seat_refresh(camsync_client *client, cs_seat *seat);
/* The same after a jump in the timeline, which is eased in but for the parameters in `cuts`. */
void cs_seat_catch_up(camsync_client *client, cs_seat *seat, uint64_t cuts);
void cs_seat_follow(camsync_client *client, cs_seat *seat, cs_frame_time dt);
/* Brings shot and follower up to date within a frame. */
void cs_seat_ready(camsync_client *client, cs_seat *seat);
/* Those parameters have been cut: nothing is left to ease in. */
void cs_seat_cut(cs_seat *seat, uint64_t mask);
cs_fade cs_fade_into(const camsync_client *client, const cs_record *late);
double cs_fade_left(const cs_fade *fade, double play_us);

/* solve.c: the cameras in the program's picture, oldest first, and their weights. */
uint32_t cs_program_layers(camsync_client *client, cs_seat **seats, double *weights);
/* Once a frame, after the seats. */
void cs_program_step(camsync_client *client);

/* pen.c. The seat that cs_pen_open gives has a pen. */
cs_seat *cs_pen_open(camsync_client *client, const char *camera);
void cs_pen_drop_repeats(const cs_seat *seat, cs_record *set);
/* Shows a set at once, until the room has caught up with it. */
void cs_pen_show(camsync_client *client, cs_seat *seat, cs_record *set);
/* Sends a set, and notes it as the last write to its parameters. */
int cs_pen_send(camsync_client *client, cs_seat *seat, const cs_record *set);
void cs_pen_withdraw(camsync_client *client, cs_seat *seat, uint64_t mask);
/* A request has just been given `last_ticket`, whether by a pen or not. */
void cs_pen_queued(camsync_client *client, const cs_record *request);
void cs_pen_answered(camsync_client *client, uint64_t ticket, const cs_record *set, bool stored);
void cs_pen_received(camsync_client *client, const cs_record *record);
void cs_pen_applied(camsync_client *client, const cs_record *record);
void cs_pens_forget(camsync_client *client, bool unanswered_too);
void cs_pen_compose(cs_seat *seat);
void cs_pen_retire(camsync_client *client, cs_seat *seat);
bool cs_pen_idle(const cs_pen *pen);

/* drag.c */
void cs_drag_step(camsync_client *client, cs_seat *seat, double dt);
/* Asks again for each hold that the daemon does not list, even if the hand keeps still. */
void cs_drags_renew(camsync_client *client);
/* Returns whether the refusal is news: the rest of a denied drag's requests are not. */
bool cs_drag_refused(camsync_client *client, uint64_t ticket, const cs_record *request,
                     const cs_error *refusal);

/* request.c. Queues a request as it is, with the ticket after `last_ticket`; cs_request_flush
 * sends. The answer comes, at once in a local room, with the request's `rev` and `time_us` set. */
int cs_request_queue(camsync_client *client, const cs_record *request);
void cs_request_flush(camsync_client *client);
int cs_request_send(camsync_client *client, const cs_record *request);
void cs_request_answered(camsync_client *client, uint64_t ticket, const cs_record *request,
                         const cs_error *refusal);
int cs_request_set_blend(camsync_client *client, cs_record *request, const camsync_blend *blend);
int cs_check_writable(camsync_client *client);

/* replay.c */
int cs_replay_create(camsync_client *client, const camsync_config *config, const cs_source *source,
                     void (*close_source)(void *context));
int cs_replay_start(camsync_client *client);
void cs_replay_destroy(cs_replay *replay);
int cs_replay_seek(camsync_client *client, double time_us);
/* Brings in the records that play time has reached. */
int cs_replay_read(camsync_client *client);
int64_t cs_replay_end_us(camsync_client *client);

/* read.c. NULL, and an error, for an id that is no parameter's. */
const cs_param *cs_client_param(camsync_client *client, int32_t id);

#endif
