#include "server/hub/holds.h"

#include "proto/message.h"
#include "proto/room.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* With the sweep's period added, this stays within 3 s. */
#define HOLD_TIMEOUT_US (2500 * CS_MS)
enum { HOLDS_MAX = 2 * CS_CAMERAS_MAX };

void cs_holds_free(cs_holds *holds) {
    free(holds->at);
    *holds = (cs_holds){0};
}

static cs_hold *live_hold(const cs_holds *holds, const char *camera) {
    for (uint32_t i = 0; i < holds->count; i++)
        if (!holds->at[i].broken && strcmp(holds->at[i].camera, camera) == 0)
            return &holds->at[i];
    return NULL;
}

int cs_holds_check(const cs_holds *holds, const cs_record *request, uint64_t writer,
                   cs_error *error) {
    if (request->kind != CS_SET && request->kind != CS_REMOVE)
        return CS_OK;
    for (uint32_t i = 0; i < holds->count; i++) {
        const cs_hold *hold = &holds->at[i];
        if (strcmp(hold->camera, request->name) != 0)
            continue;
        if (!hold->broken && hold->holder.writer != writer)
            return cs_fail(error, CS_E_HELD, "camera \"%s\" is held by %s", hold->camera,
                           hold->holder.name[0] ? hold->holder.name : "an operator with no name");
        if (hold->broken && hold->holder.writer == writer && request->flags & CS_HOLDING)
            return cs_fail(error, CS_E_HELD, "a director broke the hold on camera \"%s\"",
                           hold->camera);
    }
    return CS_OK;
}

int cs_holds_take(cs_holds *holds, const char *camera, const cs_holder *holder, int64_t now_us,
                  cs_error *error) {
    const cs_hold *existing = live_hold(holds, camera);
    assert(!existing || existing->holder.writer == holder->writer);
    if (existing)
        return CS_OK;
    if (holds->count == HOLDS_MAX)
        return cs_fail(error, CS_E_LIMIT, "the room has %d holds, which is the limit", HOLDS_MAX);
    cs_hold *grown = realloc(holds->at, (holds->count + 1) * sizeof *grown);
    if (!grown)
        return cs_fail_memory(error);
    holds->at = grown;
    cs_hold *hold = &grown[holds->count++];
    *hold = (cs_hold){.holder = *holder, .heard_us = now_us};
    cs_name_copy(hold->camera, camera);
    holds->version++;
    return CS_OK;
}

static void end_hold(cs_holds *holds, uint32_t index) {
    holds->version += !holds->at[index].broken;
    holds->at[index] = holds->at[--holds->count];
}

void cs_holds_release(cs_holds *holds, const char *camera, uint64_t writer) {
    for (uint32_t i = holds->count; i-- > 0;)
        if (holds->at[i].holder.writer == writer &&
            (!camera || strcmp(holds->at[i].camera, camera) == 0))
            end_hold(holds, i);
}

int cs_holds_break(cs_holds *holds, const char *camera, cs_error *error) {
    cs_hold *hold = live_hold(holds, camera);
    if (!hold)
        return cs_fail(error, CS_E_NOT_FOUND, "nobody holds camera \"%s\"", camera);
    hold->broken = true;
    holds->version++;
    return CS_OK;
}

void cs_holds_renew(cs_holds *holds, uint64_t writer, int64_t now_us) {
    for (uint32_t i = 0; i < holds->count; i++)
        if (holds->at[i].holder.writer == writer)
            holds->at[i].heard_us = now_us;
}

void cs_holds_expire(cs_holds *holds, int64_t now_us) {
    for (uint32_t i = holds->count; i-- > 0;)
        if (now_us - holds->at[i].heard_us > HOLD_TIMEOUT_US)
            end_hold(holds, i);
}
