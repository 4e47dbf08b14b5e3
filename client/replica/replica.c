#include "client/replica/replica.h"

#include <assert.h>

void cs_replica_free(cs_replica *replica) {
    cs_room_free(&replica->room);
}

int cs_replica_remake(cs_replica *replica, const cs_room *received, int64_t time_us) {
    replica->broken =
        cs_room_copy(&replica->room, received) || cs_room_advance(&replica->room, time_us);
    return replica->broken ? CS_E_MEMORY : CS_OK;
}

bool cs_replica_push(cs_replica *replica, cs_bytes bytes, const cs_record *record) {
    cs_room *room = &replica->room;
    cs_record decoded;
    assert(replica->broken || record->rev == room->rev + 1);
    bool overtaken = record->kind == CS_CANCEL ? !cs_room_waiting(room, record->id)
                                               : record->time_us < room->time_us;
    return !overtaken && !replica->broken && !cs_room_push(room, bytes, &decoded, NULL);
}
