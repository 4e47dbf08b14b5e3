#include "client/cli/commands.h"
#include "client/cli/session.h"
#include "client/cli/view.h"

#include <math.h>
#include <time.h>

/* The players are put where they are at the play time that the update is about to reach. */
static int step(cs_session *session, cs_view *view) {
    double now = cs_seconds();
    int status = cs_view_put_players(view, session->client,
                                     session->status.play_time + now - session->updated);
    return status ? status : cs_session_update(session, now);
}

/* At a very low frame rate there are steps between frames too, to keep the link served. */
static int wait_for_frame(cs_session *session, cs_view *view, double due) {
    const double nap = 0.2;
    int status = CS_DONE;
    for (double left; !status && !cs_stopping() && (left = due - cs_seconds()) > 0;) {
        nanosleep(&(struct timespec){.tv_nsec = (long)(fmin(left, nap) * 1e9)}, NULL);
        if (left > nap)
            status = step(session, view);
    }
    return status;
}

/* Frames that were missed, behind a slow reader or in a stopped process, are not made up for. */
static int follow(cs_session *session, cs_view *view, const cs_options *options) {
    double start = cs_seconds(), fps = options->fps;
    int status = CS_DONE;
    cs_catch_signals();
    for (int64_t k = 0; !status && (double)k / fps <= options->duration;) {
        status = wait_for_frame(session, view, start + (double)k / fps);
        if (status || cs_stopping() || (status = step(session, view)))
            break;
        status = cs_view_show(view, session->client, session->status.play_time);
        cs_flush();
        int64_t due = (int64_t)((cs_seconds() - start) * fps);
        k = due > k ? due : k + 1;
    }
    return status;
}

int cs_command_follow(const cs_options *options) {
    cs_session session = {0};
    cs_view view;
    int status = cs_view_open(&view, options);
    if (!status)
        status = cs_session_open(&session, options, 0, options->delay);
    if (!status)
        status = follow(&session, &view, options);
    if (!status && options->camera && view.frames && !view.ready)
        cs_warn("the room had no camera \"%s\"", options->camera);
    cs_session_close(&session);
    return cs_view_close(&view, status);
}
