/* A room with no daemon. Each request is committed at play time, by the daemon's own rules, and its
 * record and its answer arrive at the next poll, which must come before the next request. */
#ifndef CS_LOCAL_H
#define CS_LOCAL_H

#include "client/source/source.h"

int cs_local_open(cs_room_source **source, cs_error *error);

#endif
