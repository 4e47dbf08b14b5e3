/* The parameters of the automatic director's own cameras.
 *
 * Following and framing a pair start from docs/shots/match-follow.jsonl and match-group.jsonl. Each
 * framing has a few angles, which the director goes through in turn.
 */
#ifndef CS_DIRECTOR_FRAMINGS_H
#define CS_DIRECTOR_FRAMINGS_H

#include "client/director/shot.h"

enum { CS_ANGLES = 4 };

/* Commits the shot to its camera, as a cut. Any `angle` will do: they repeat. */
int32_t cs_framing_commit(const cs_action *action, const cs_direct_shot *shot, uint32_t angle);

#endif
