#include "server/osc/queue.h"

#include "server/hub/relay.h"

#include <stdlib.h>
#include <string.h>

enum {
    WAITING_MAX = 4096,
    ROOM_WAIT_US = 2500000, /* while an origin looks for a room in NATS */
    ROOM_RETRY_US = 5000,
    SUBMITS_PER_TURN = 128 /* so that a large bundle or a wide pattern holds up no other room */
};

typedef struct cs_osc_request {
    TAILQ_ENTRY(cs_osc_request) link;
    char room[CS_NAME_SIZE];
    char camera[CS_NAME_SIZE]; /* empty unless it is a set */
    int64_t blend_us, added_us;
    cs_buffer encoded;
} waiting;

void cs_osc_queue_init(cs_osc_queue *queue, cs_hub *hub, const cs_grant *grant, uint32_t rate) {
    *queue = (cs_osc_queue){.hub = hub, .grant = grant, .rate = {.per_second = rate}};
    TAILQ_INIT(&queue->waiting);
}

static void free_request(waiting *request) {
    cs_buffer_free(&request->encoded);
    free(request);
}

void cs_osc_queue_free(cs_osc_queue *queue) {
    for (waiting *each = TAILQ_FIRST(&queue->waiting), *next; each; each = next) {
        next = TAILQ_NEXT(each, link);
        free_request(each);
    }
}

/* Looks at the last `reach` requests. A set may pass other cameras' sets, but nothing else. */
static waiting *set_to_join(cs_osc_queue *queue, const char *room, const cs_record *set,
                            size_t reach) {
    waiting *each = TAILQ_LAST(&queue->waiting, cs_osc_requests);
    for (; each && each->camera[0] && reach--; each = TAILQ_PREV(each, cs_osc_requests, link))
        if (strcmp(each->camera, set->name) == 0 && strcmp(each->room, room) == 0)
            return each->blend_us == set->blend_us ? each : NULL;
    return NULL;
}

static int join(waiting *earlier, const cs_record *set, cs_error *error) {
    cs_record both;
    cs_record_decode(cs_written(&earlier->encoded), &both, NULL);
    for (int id = 1; id < CS_PARAM_END; id++)
        if (set->mask & CS_BIT(id))
            cs_record_set(&both, id, &set->values[id]);
    cs_buffer_clear(&earlier->encoded);
    cs_record_encode(&both, &earlier->encoded);
    return earlier->encoded.failed ? cs_fail_memory(error) : CS_OK;
}

int cs_osc_queue_add(cs_osc_queue *queue, const char *room, const cs_record *request, bool joins,
                     int64_t now_us, cs_error *error) {
    size_t reach = cs_rate_wait_us(&queue->rate, now_us) ? CS_CAMERAS_MAX : joins;
    waiting *earlier = request->kind == CS_SET ? set_to_join(queue, room, request, reach) : NULL;
    if (earlier)
        return join(earlier, request, error);
    if (queue->count == WAITING_MAX)
        return cs_fail(error, CS_E_LIMIT, "%d changes are waiting already, under --max-rate %u",
                       WAITING_MAX, queue->rate.per_second);
    waiting *added = calloc(1, sizeof *added);
    if (!added)
        return cs_fail_memory(error);
    cs_name_copy(added->room, room);
    cs_name_copy(added->camera, request->kind == CS_SET ? request->name : "");
    added->added_us = now_us;
    added->blend_us = request->blend_us;
    cs_record_encode(request, &added->encoded);
    TAILQ_INSERT_TAIL(&queue->waiting, added, link);
    queue->count++;
    return added->encoded.failed ? cs_fail_memory(error) : CS_OK;
}

int cs_osc_queue_preview(const cs_osc_queue *queue, const char *name, cs_room *room) {
    cs_record set;
    for (const waiting *each = TAILQ_FIRST(&queue->waiting); each; each = TAILQ_NEXT(each, link))
        if (each->camera[0] && strcmp(each->room, name) == 0 &&
            !cs_record_decode(cs_written(&each->encoded), &set, NULL) && cs_room_apply(room, &set))
            return CS_E_MEMORY;
    return CS_OK;
}

static int submit(cs_osc_queue *queue, const waiting *next, cs_error *error) {
    cs_record request;
    cs_receipt receipt;
    if (next->encoded.failed || cs_record_decode(cs_written(&next->encoded), &request, NULL))
        return cs_fail_memory(error);
    return cs_hub_submit(queue->hub, queue->grant, next->room, &request, &receipt, error);
}

int64_t cs_osc_queue_flush(cs_osc_queue *queue, int64_t now_us, cs_osc_refusal *refused,
                           void *context) {
    waiting *first = TAILQ_FIRST(&queue->waiting);
    for (int i = 0; first && i < SUBMITS_PER_TURN && !cs_rate_wait_us(&queue->rate, now_us); i++) {
        if (now_us < first->added_us + ROOM_WAIT_US && cs_relay_holds_back(queue->hub, first->room))
            return ROOM_RETRY_US;
        waiting *second = TAILQ_NEXT(first, link);
        cs_error error;
        cs_rate_charge(&queue->rate, now_us);
        if (submit(queue, first, &error) < 0)
            refused(context, first->room, &error);
        TAILQ_REMOVE(&queue->waiting, first, link);
        queue->count--;
        free_request(first);
        first = second;
    }
    return first ? cs_rate_wait_us(&queue->rate, now_us) : CS_NEVER;
}
