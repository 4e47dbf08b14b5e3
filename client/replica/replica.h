/* A client's copy of the room, as it is at play time.
 *
 * Records wait in its queue until play time reaches them. A live viewer may have played past a
 * record's time before the record comes, and may by then have applied a scheduled change that
 * should follow it, or that it cancels. The replica is then "overtaken", and is made again from the
 * source's room, which has gone no further than the newest commit. Running out of memory is mended
 * likewise.
 */
#ifndef CS_REPLICA_H
#define CS_REPLICA_H

#include "proto/room.h"

/* Zeroed, it is an empty room. */
typedef struct cs_replica {
    cs_room room;
    bool broken; /* it lacks a record, for want of memory, and is to be made again */
} cs_replica;

void cs_replica_free(cs_replica *replica);
/* Copies `received`, and applies all that is due by `time_us`. */
int cs_replica_remake(cs_replica *replica, const cs_room *received, int64_t time_us);
/* Queues the record that `received` has just been given. False if the replica must be made again.
 */
bool cs_replica_push(cs_replica *replica, cs_bytes bytes, const cs_record *record);

#endif
