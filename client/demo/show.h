/* The show: a director and two viewers on a daemon, and then replays of its log. */
#ifndef CS_DEMO_SHOW_H
#define CS_DEMO_SHOW_H

#include "client/demo/director.h"
#include "client/demo/viewer.h"

enum { CS_FIRST, CS_JOINER, CS_VIEWERS };

typedef struct cs_show {
    const cs_cast *cast;
    cs_demo_viewer live[CS_VIEWERS];
    cs_demo_viewer replays[CS_VIEWERS]; /* each at the play times of a live one */
    cs_buffer stored; /* of cs_record: the room's changes, as the daemon stamped them */
    size_t cameras;
} cs_show;

/* Runs it in real time, and leaves its log at `log`. `show` comes zeroed but for its cast; close
 * it whether or not this succeeds. */
int cs_show_run(cs_show *show, const char *folder, const char *log);
void cs_show_close(cs_show *show);

/* Prints the figures, and fails if one is beyond its bound. */
int cs_show_report(const cs_show *show);
int cs_show_draw(const cs_show *show, const char *path);

/* Loops the show on a daemon that serves the console, until a signal comes. */
int cs_show_loop(const cs_cast *cast, const char *folder, const char *log);

/* Draws three moments of a cue sheet or a log, among the scenery if its camera avoids walls. */
int cs_shot_draw(const cs_cast *cast, const char *sheet, const char *path);

#endif
