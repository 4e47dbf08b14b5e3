/* One room's holds. A hold gives one writer sole control of a camera while it drags it, and ends on
 * release, when a director breaks it, or when its holder goes silent. Holds are not logged: after a
 * restart a holder just takes the camera again. */
#ifndef CS_HUB_HOLDS_H
#define CS_HUB_HOLDS_H

#include "proto/record.h"

/* Who holds, or asks to. A route with no session has a `writer` of 0. */
typedef struct cs_holder {
    uint64_t writer;
    uint32_t peer;
    char name[CS_NAME_SIZE];
} cs_holder;

typedef struct cs_hold {
    char camera[CS_NAME_SIZE];
    cs_holder holder;
    int64_t heard_us;
    bool broken; /* a broken hold only keeps its writer from taking the camera straight back */
} cs_hold;

/* Zeroed, it is empty. */
typedef struct cs_holds {
    cs_hold *at;
    uint32_t count;
    uint32_t version; /* goes up with each change that clients must be told of */
} cs_holds;

void cs_holds_free(cs_holds *holds);
/* Refuses a request that touches a camera which another writer holds. */
int cs_holds_check(const cs_holds *holds, const cs_record *request, uint64_t writer,
                   cs_error *error);
int cs_holds_take(cs_holds *holds, const char *camera, const cs_holder *holder, int64_t now_us,
                  cs_error *error);
/* `camera` NULL: all of the writer's. */
void cs_holds_release(cs_holds *holds, const char *camera, uint64_t writer);
int cs_holds_break(cs_holds *holds, const char *camera, cs_error *error);
/* The writer has been heard from, so its holds go on. */
void cs_holds_renew(cs_holds *holds, uint64_t writer, int64_t now_us);
void cs_holds_expire(cs_holds *holds, int64_t now_us);

#endif
