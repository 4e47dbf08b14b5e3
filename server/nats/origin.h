/* An origin: publishes each room's log, and answers the edges' probes.
 *
 * The log is the queue: a room keeps only the last chunk that the stream took. It has one chunk
 * under way at a time, which the stream takes only if it follows that one. So two daemons can never
 * both extend a room. After any failure the origin looks up what the stream really has:
 *
 * - A chunk of its own log: it goes on from there.
 * - One that it published from another log, before a reset or a crash: it publishes afresh.
 * - Another origin's: the stream is the truth, and the room is restored from it (restore.h). But
 *   while that origin still answers probes, this one stands by.
 *
 * A room that has yet to be looked up is held back for a moment, so that its first change is made
 * to the restored room.
 */
#ifndef CS_NATS_ORIGIN_H
#define CS_NATS_ORIGIN_H

#include "server/nats/link.h"

extern const cs_nats_role cs_origin_role;

#endif
