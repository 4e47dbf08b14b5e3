#include "server/nats/lookup.h"

#include "server/diagnostics.h"
#include "server/nats/fetch.h"
#include "server/nats/restore.h"
#include "server/nats/split.h"

#include <stdlib.h>

static void fetch_off_the_loop(cs_job *job) {
    cs_room_job *task = (cs_room_job *)job;
    task->status =
        cs_fetch_log(task->origin->nats, task->publication->room, &task->chunk, &task->encoded);
}

/* The room is then published afresh, which makes the stream refuse the next chunk of any origin
 * that still believes the room to be its own. */
static void on_fetched(cs_job *job) {
    cs_room_job *task = (cs_room_job *)job;
    cs_origin *self = task->origin;
    cs_publication *out = task->publication;
    cs_error error;
    if (task->status != NATS_OK || self->nats->closing) {
        cs_room_job_finish(task);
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
            cs_publication_drop_ended(self, out);
        out->last = (cs_chunk){.seq = out->restored_seq = out->rival_seq = task->chunk.seq};
        out->known = true;
        out->continues = out->provisional = out->sought = false;
        cs_publication_set_access(self, out, CS_ROOM_OPEN);
    }
    cs_room_job_finish(task);
}

/* Whoever answers a room's probes is its origin. The connection does not hear itself. Returns
 * whether the room may be free. */
static bool nobody_answers(cs_room_job *task) {
    cs_standing rival = {0};
    natsMsg *answer;
    task->status = cs_nats_probe(task->origin->nats, task->publication->room, "", &answer);
    task->rival = answer != NULL;
    if (answer && cs_standing_decode(cs_nats_body(answer), &rival))
        task->rival_epoch = rival.epoch;
    libnats.natsMsg_Destroy(answer);
    return task->status == NATS_OK && !task->rival;
}

static natsStatus claim(cs_room_job *task) {
    if (!task->subscribe || !task->may_claim || task->probes)
        return NATS_OK;
    return libnats.natsConnection_Subscribe(
        &task->probes, task->origin->nats->connection,
        cs_subject_of_room(CS_PROBE_SUBJECTS, task->publication->room).text, cs_nats_deliver, NULL);
}

/* Another origin published last. That it did not answer may mean only that it is reconnecting. */
static bool rival_has_published(const cs_room_job *task) {
    const cs_chunk *head = &task->chunk;
    return task->yields && head->publisher && head->publisher != task->origin->publisher &&
           head->seq != task->rival_seq;
}

/* The room's origin claims it again before it reads the stream, so that the room stays claimed
 * while the stream has no leader. Any other daemon reads first, or it could unseat an origin that
 * is reconnecting. A room with no log is claimed only if there is something to restore. */
static void look_up_off_the_loop(cs_job *job) {
    cs_room_job *task = (cs_room_job *)job;
    if (task->has_log && !nobody_answers(task))
        return;
    if (task->has_log && task->claimed && (task->status = claim(task)) != NATS_OK)
        return;
    task->status =
        cs_nats_last(task->origin->nats, task->publication->room, &task->message, &task->chunk);
    if (task->status != NATS_OK || rival_has_published(task))
        return;
    if (task->has_log || (task->chunk.run && nobody_answers(task)))
        task->status = claim(task);
}

/* Whether the room's log has the chunk in its place. `epoch` receives the log's, or 0. */
static bool log_holds(const cs_origin *self, const cs_publication *out, const cs_chunk *chunk,
                      uint64_t *epoch) {
    cs_error ignored;
    cs_log log;
    bool holds =
        cs_publication_open_log(self, out, &log, &ignored) > 0 && cs_log_holds_chunk(&log, chunk);
    *epoch = log.header.epoch;
    cs_publication_close_log(self, out, &log);
    return holds;
}

/* For a chunk that the room's log does not hold. */
static bool must_restore(const cs_origin *self, const cs_publication *out, const cs_chunk *head) {
    if (!head->run || out->overrides || head->seq == out->restored_seq)
        return false;
    return out->provisional || (head->publisher && head->publisher != self->publisher);
}

/* A rival that carries on this daemon's own log has replaced it, and changes here would fork the
 * room. One with another log merely uses the same name, and the room goes on here, unpublished. */
static void yield_to_rival(cs_origin *self, cs_publication *out, uint64_t own_epoch,
                           uint64_t rival_epoch) {
    bool replaced = own_epoch && !out->provisional && !out->overrides &&
                    (out->published || !rival_epoch || rival_epoch == own_epoch);
    out->silences_left = own_epoch ? CS_SILENCES_NEEDED : 0;
    out->sought = false;
    cs_publication_set_access(self, out, replaced ? CS_ROOM_STANDING_BY : CS_ROOM_OPEN);
}

/* This lookup is the first silence. A room that has already yielded stays as open as it was. */
static void wait_for_rival(cs_origin *self, cs_publication *out, uint64_t seq) {
    cs_nats_unsubscribe(self->nats, &out->probes);
    out->probes_attempt = 0;
    if (!out->silences_left)
        cs_publication_set_access(self, out, CS_ROOM_STANDING_BY);
    out->rival_seq = seq;
    out->silences_left = CS_SILENCES_NEEDED - 1;
}

/* If its own log does not hold the chunk, that was of an earlier epoch, or of records that a crash
 * has torn off. Publishing then starts afresh, and keeps its run only if this process began it. */
static void go_on_from(cs_origin *self, cs_publication *out, const cs_chunk *head, bool own) {
    if (own)
        out->last = *head;
    out->last.body = (cs_bytes){0};
    out->last.seq = head->seq;
    out->continues = own && !out->again;
    out->provisional &= !own;
    out->again = out->sought = false;
    out->known = out->probes_attempt == self->nats->attempt;
    cs_publication_set_access(self, out, CS_ROOM_OPEN);
}

static void on_looked_up(cs_job *job) {
    cs_room_job *task = (cs_room_job *)job;
    cs_origin *self = task->origin;
    cs_publication *out = task->publication;
    uint64_t epoch;
    if (task->probes || task->rival) {
        cs_nats_unsubscribe(self->nats, &out->probes);
        out->probes = task->probes;
        out->probes_attempt = task->probes ? self->nats->attempt : 0;
    }
    bool own = log_holds(self, out, &task->chunk, &epoch);
    if (self->nats->closing || task->status != NATS_OK) {
        out->silences_left = out->silences_left ? CS_SILENCES_NEEDED : 0;
    } else if (task->rival) {
        yield_to_rival(self, out, epoch, task->rival_epoch);
    } else if (rival_has_published(task)) {
        wait_for_rival(self, out, task->chunk.seq);
    } else if (!task->may_claim) {
        out->silences_left--;
    } else if (own || !must_restore(self, out, &task->chunk)) {
        go_on_from(self, out, &task->chunk, own);
    } else {
        cs_publication_set_access(self, out, CS_ROOM_HELD_FOR_RESTORE);
        task->job = (cs_job){.work = fetch_off_the_loop, .done = on_fetched};
        task->status = NATS_ERR;
        cs_pool_submit(&self->nats->pool, &task->job);
        return;
    }
    cs_room_job_finish(task);
}

int cs_look_up_room(cs_origin *self, cs_publication *out, bool has_log, cs_error *error) {
    cs_room_job *task = calloc(1, sizeof *task);
    if (!task)
        return cs_fail_memory(error);
    task->subscribe = out->probes_attempt != self->nats->attempt;
    task->may_claim = !out->silences_left;
    task->has_log = has_log;
    task->claimed = out->probes_attempt != 0;
    task->yields = has_log && !out->provisional && !out->overrides;
    task->rival_seq = out->rival_seq;
    cs_room_job_start(self, out, task, look_up_off_the_loop, on_looked_up);
    return 1;
}
