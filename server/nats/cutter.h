/* Cuts a room's log into parcels. */
#ifndef CS_CUTTER_H
#define CS_CUTTER_H

#include "server/nats/parcel.h"

/* Whether the parcel's body is what the log has in that place. */
bool cs_log_holds_parcel(cs_log *log, const cs_parcel *parcel);

/* The parcel after `last`, or a first one if that is NULL: 1, 0 if there is no more, or an error.
 * A first one starts far enough before `unix_us` for the longest delay. It fills in all but `seq`
 * and `run`; the body points into `body`. */
int cs_parcel_cut(cs_log *log, const cs_parcel *last, int64_t unix_us, cs_parcel *parcel,
                  cs_buffer *body, cs_error *error);

#endif
