/* The functions of camsync_direct.h. Only this file knows the client's insides, to check arguments
 * and to count takes without using up the game's events. The rest of this folder uses the client as
 * a game would. */
#include "client/api/sized.h"
#include "client/director/switcher.h"
#include "client/frame/changes.h"

#include <stdlib.h>

#define USUAL_SHOT 2.0   /* seconds */
#define USUAL_YIELD 30.0 /* seconds */

struct camsync_direct {
    cs_switcher switcher;
};

static int check_seconds(const char *name, double seconds, double most, cs_error *error) {
    if (seconds >= 0 && seconds <= most)
        return CS_OK;
    return cs_fail(error, CS_E_INVALID, "%s must be from 0 to %.0f seconds, not %g", name, most,
                   seconds);
}

int32_t camsync_direct_set_rules(camsync_direct *direct, const camsync_direct_rules *rules) {
    if (!direct)
        return CS_E_INVALID;
    cs_switcher *switcher = &direct->switcher;
    cs_error *error = &switcher->action.client->error;
    camsync_direct_rules given;
    if (CS_SIZED_READ(camsync_direct_rules, &given, rules, error) ||
        check_seconds("min_shot", given.min_shot, 3600, error) ||
        check_seconds("look_ahead", given.look_ahead, 300, error) ||
        check_seconds("yield", given.yield, 4e9, error))
        return CS_E_INVALID;
    given.min_shot = given.min_shot > 0 ? given.min_shot : USUAL_SHOT;
    given.yield = given.yield > 0 ? given.yield : USUAL_YIELD;
    switcher->rules = given;
    switcher->preview.active = false;
    return CS_OK;
}

int32_t camsync_direct_open(camsync_client *client, const camsync_direct_rules *rules,
                            camsync_direct **direct) {
    if (direct)
        *direct = NULL;
    if (!client)
        return CS_E_INVALID;
    if (!direct)
        return cs_fail(&client->error, CS_E_INVALID, "the place for the director is NULL");
    camsync_direct *made = calloc(1, sizeof *made);
    if (!made)
        return cs_fail_memory(&client->error);
    cs_switcher_start(&made->switcher, client);
    if (cs_check_writable(client) != CS_OK || camsync_direct_set_rules(made, rules) != CS_OK) {
        free(made);
        return client->error.code;
    }
    *direct = made;
    return CS_OK;
}

void camsync_direct_close(camsync_direct *direct) {
    free(direct);
}

int32_t camsync_direct_update(camsync_direct *direct) {
    if (!direct)
        return CS_E_INVALID;
    return cs_switcher_update(&direct->switcher, direct->switcher.action.client->takes_played);
}

double camsync_direct_yielding(const camsync_direct *direct) {
    return direct ? cs_max(direct->switcher.yield_until - direct->switcher.now, 0) : 0;
}
