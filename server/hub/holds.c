/* One holder for each camera. Holds are not logged: after a restart a holder just takes it again.
 */
#include "server/hub/state.h"

#include <stdlib.h>
#include <string.h>

/* With the sweep's period added, this stays within 3 s. */
#define HOLD_TIMEOUT_US (2500 * CS_MS)
enum { HOLDS_MAX = 2 * CS_CAMERAS_MAX };

static cs_hold *live_hold(const cs_venue *venue, const char *camera) {
    for (uint32_t i = 0; i < venue->hold_count; i++)
        if (!venue->holds[i].broken && strcmp(venue->holds[i].camera, camera) == 0)
            return &venue->holds[i];
    return NULL;
}

int cs_holds_check(const cs_venue *venue, const cs_record *request, uint64_t writer,
                   cs_error *error) {
    if (request->kind != CS_SET && request->kind != CS_REMOVE)
        return CS_OK;
    for (uint32_t i = 0; i < venue->hold_count; i++) {
        const cs_hold *hold = &venue->holds[i];
        if (strcmp(hold->camera, request->name) != 0)
            continue;
        if (!hold->broken && hold->writer != writer)
            return cs_fail(error, CS_E_HELD, "camera \"%s\" is held by %s", hold->camera,
                           hold->name[0] ? hold->name : "an operator with no name");
        if (hold->broken && hold->writer == writer && request->flags & CS_HOLDING)
            return cs_fail(error, CS_E_HELD, "a director broke the hold on camera \"%s\"",
                           hold->camera);
    }
    return CS_OK;
}

int cs_holds_take(cs_hub *hub, cs_venue *venue, const char *camera, uint64_t writer,
                  const char *name, cs_error *error) {
    if (live_hold(venue, camera))
        return CS_OK;
    if (venue->hold_count == HOLDS_MAX)
        return cs_fail(error, CS_E_LIMIT, "the room has %d holds, which is the limit", HOLDS_MAX);
    cs_hold *holds = realloc(venue->holds, (venue->hold_count + 1) * sizeof *holds);
    if (!holds)
        return cs_fail_memory(error);
    venue->holds = holds;
    cs_hold *hold = &holds[venue->hold_count++];
    *hold = (cs_hold){.writer = writer, .heard_us = hub->now_us};
    cs_name_copy(hold->camera, camera);
    cs_name_copy(hold->name, name);
    cs_presence_changed(hub, venue, 0);
    return CS_OK;
}

static void end_hold(cs_hub *hub, cs_venue *venue, uint32_t index) {
    if (!venue->holds[index].broken)
        cs_presence_changed(hub, venue, 0);
    venue->holds[index] = venue->holds[--venue->hold_count];
}

void cs_holds_release(cs_hub *hub, cs_venue *venue, const char *camera, uint64_t writer) {
    for (uint32_t i = venue->hold_count; i-- > 0;)
        if (venue->holds[i].writer == writer &&
            (!camera || strcmp(venue->holds[i].camera, camera) == 0))
            end_hold(hub, venue, i);
}

int cs_holds_break(cs_hub *hub, cs_venue *venue, const char *camera, cs_error *error) {
    cs_hold *hold = live_hold(venue, camera);
    if (!hold)
        return cs_fail(error, CS_E_NOT_FOUND, "nobody holds camera \"%s\"", camera);
    hold->broken = true;
    cs_presence_changed(hub, venue, 0);
    return CS_OK;
}

void cs_holds_heard(cs_venue *venue, uint64_t writer, int64_t now_us) {
    for (uint32_t i = 0; i < venue->hold_count; i++)
        if (venue->holds[i].writer == writer)
            venue->holds[i].heard_us = now_us;
}

void cs_holds_expire(cs_hub *hub, cs_venue *venue) {
    for (uint32_t i = venue->hold_count; i-- > 0;)
        if (hub->now_us - venue->holds[i].heard_us > HOLD_TIMEOUT_US)
            end_hold(hub, venue, i);
}
