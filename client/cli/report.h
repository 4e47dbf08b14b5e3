/* `solve --report`: scores a shot, measures how far different viewers of it disagree, and prints
 * both as a table or as JSON. */
#ifndef CS_REPORT_H
#define CS_REPORT_H

#include "client/cli/playhead.h"
#include "client/cli/score.h"

/* `scorer` has had the frames from room time `from` to `to`. */
int cs_report(const cs_playhead *solved, const cs_scorer *scorer, double from, double to);

#endif
