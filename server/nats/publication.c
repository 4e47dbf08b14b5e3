#include "server/nats/publication.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static int by_name(const void *a, const void *b) {
    return strcmp(a, b);
}

cs_publication *cs_publication_find(const cs_origin *self, const char *room) {
    cs_publication **found = tfind(room, &self->tree, by_name);
    return found ? *found : NULL;
}

cs_publication *cs_publication_get(cs_origin *self, const char *room) {
    cs_publication *out = cs_publication_find(self, room);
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

void cs_publication_enqueue(cs_publication *out, cs_publications *to) {
    if (out->queued)
        TAILQ_REMOVE(out->queued, out, in_queue);
    if ((out->queued = to))
        TAILQ_INSERT_TAIL(to, out, in_queue);
}

void cs_publication_set_behind(cs_origin *self, cs_publication *out, bool behind) {
    self->nats->metrics->rooms_behind += (uint64_t)(behind - out->behind);
    out->behind = behind;
}

void cs_publication_set_access(cs_origin *self, cs_publication *out, unsigned access) {
    unsigned before = out->access;
    if (before == access)
        return;
    if (before == CS_ROOM_HELD_FOR_LOOKUP)
        LIST_REMOVE(out, in_held);
    out->access = access;
    cs_replica_set_behind(self->nats->hub, out->room, access != CS_ROOM_OPEN);
    if (access == CS_ROOM_STANDING_BY)
        cs_relay_end_sessions(self->nats->hub, out->room);
}

void cs_publication_schedule(cs_origin *self, cs_publication *out, cs_publications *in) {
    if (!out->busy && (!out->queued || (out->queued == &self->background && in == &self->changed)))
        cs_publication_enqueue(out, in);
}

void cs_publication_drop_ended(cs_origin *self, cs_publication *out) {
    cs_ended_log *oldest = STAILQ_FIRST(&out->ended);
    STAILQ_REMOVE_HEAD(&out->ended, link);
    self->nats->config->store.close(oldest->file);
    self->ended--;
    free(oldest);
}

void cs_publication_forget(cs_origin *self, cs_publication *out) {
    while (!STAILQ_EMPTY(&out->ended))
        cs_publication_drop_ended(self, out);
    cs_nats_unsubscribe(self->nats, &out->probes);
    if (out->access == CS_ROOM_HELD_FOR_LOOKUP)
        LIST_REMOVE(out, in_held);
    cs_publication_set_behind(self, out, false);
    cs_publication_enqueue(out, NULL);
    TAILQ_REMOVE(&self->all, out, in_all);
    tdelete(out, &self->tree, by_name);
    free(out);
}

int cs_publication_open_log(const cs_origin *self, const cs_publication *out, cs_log *log,
                            cs_error *error) {
    const cs_store *store = &self->nats->config->store;
    void *file = STAILQ_EMPTY(&out->ended) ? NULL : STAILQ_FIRST(&out->ended)->file;
    *log = (cs_log){0};
    int result = file ? 1 : store->open(store->context, out->room, &file, error);
    if (result <= 0)
        return result;
    result = cs_log_open(log, (cs_source){file, store->read, store->size}, error);
    return result ? result : 1;
}

void cs_publication_close_log(const cs_origin *self, const cs_publication *out, cs_log *log) {
    cs_log_close(log);
    if (log->source.context && STAILQ_EMPTY(&out->ended))
        self->nats->config->store.close(log->source.context);
}

void cs_room_job_start(cs_origin *self, cs_publication *out, cs_room_job *task,
                       void (*work)(cs_job *), void (*done)(cs_job *)) {
    task->job = (cs_job){.work = work, .done = done};
    task->origin = self;
    task->publication = out;
    task->status = NATS_ERR;
    out->busy = true;
    self->busy++;
    cs_publication_set_behind(self, out, true);
    cs_pool_submit(&self->nats->pool, &task->job);
}

static void report(const cs_room_job *task) {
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

void cs_room_job_finish(cs_room_job *task) {
    cs_origin *self = task->origin;
    bool failed = task->status != NATS_OK || task->rival;
    if (failed) {
        report(task);
        task->publication->known = false;
    }
    failed |= task->publication->silences_left > 0;
    task->publication->busy = false;
    self->busy--;
    cs_publication_enqueue(task->publication, failed ? &self->failed : &self->changed);
    libnats.natsMsg_Destroy(task->message);
    cs_buffer_free(&task->encoded);
    free(task);
}
