/* Directing a match with no human director, as `camsync direct` does. This part is optional.
 *
 *     camsync_direct *direct;
 *     camsync_direct_open(client, &(camsync_direct_rules){.size = sizeof(camsync_direct_rules)},
 *                         &direct);
 *     ... and each frame, after camsync_update:
 *     camsync_direct_update(direct);
 *
 * It watches the client's players, walls and marks, and cuts between cameras by ordinary changes.
 * Run it on one client only, which needs the director's role. docs/directing.md says how it
 * chooses.
 */
#ifndef CAMSYNC_DIRECT_H
#define CAMSYNC_DIRECT_H

#include "camsync.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct camsync_direct camsync_direct;

enum {
    CAMSYNC_DIRECT_ROOM_CAMERAS = 1, /* only cut between the room's cameras, and change none */
    CAMSYNC_DIRECT_BALL = 2,         /* `ball` is set */
    CAMSYNC_DIRECT_REPLAYS = 4       /* show the best moments again when play is quiet */
};

typedef struct camsync_direct_rules {
    uint32_t size;
    uint32_t flags;    /* CAMSYNC_DIRECT_ */
    double min_shot;   /* least seconds between cuts; default 2 */
    double look_ahead; /* it acts on marks up to this many seconds before their time */
    double yield;      /* seconds that it waits after a person's last move; default 30 */
    uint64_t ball;     /* the id of the player that is the ball */
} camsync_direct_rules;

/* Close it before its client. After a failure, camsync_last_error(client) has the cause. */
CAMSYNC_API int32_t camsync_direct_open(camsync_client *client, const camsync_direct_rules *rules,
                                        camsync_direct **direct);
CAMSYNC_API void camsync_direct_close(camsync_direct *direct);
CAMSYNC_API int32_t camsync_direct_set_rules(camsync_direct *direct,
                                             const camsync_direct_rules *rules);

/* Call after each update of the client, with no values of your own left staged: it commits.
 * Returns 1 if it made a cut, or 0. */
CAMSYNC_API int32_t camsync_direct_update(camsync_direct *direct);
/* Seconds until it takes over again from a person; 0 while it is directing. */
CAMSYNC_API double camsync_direct_yielding(const camsync_direct *direct);

#ifdef __cplusplus
}
#endif

#endif
