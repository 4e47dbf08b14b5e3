#include "client/cli/report.h"

#include <math.h>
#include <stdio.h>

/* Viewers at these two rates have a frame in common SHARED_FPS times a second. */
enum { SLOW_FPS = 30, FAST_FPS = 144, SHARED_FPS = 6 };
/* A joiner follows for SETTLING frames, is compared for a second, and gives way to the next. */
enum { SETTLING = 5 * SLOW_FPS, JOINER_LIFE = SETTLING + SLOW_FPS };
static const double in_step = 0.01; /* metres */

typedef struct comparison {
    const cs_playhead *like;
    double from;
    cs_playhead slow, fast, joiner;
    double metres, degrees; /* the widest gaps between the slow viewer and the fast one */
    double joiner_frames, joiner_in_step;
} comparison;

static int open_like(const comparison *c, cs_playhead *playhead, double start) {
    const cs_viewer *viewer = &c->like->viewer;
    return cs_playhead_open(playhead, viewer->options, viewer->world, c->like->recording, start);
}

/* Brings the fast viewer up to the slow one's frame `k`, which they share. */
static int compare_rates(comparison *c, int64_t k, const camsync_pose *slow) {
    int64_t last = k * FAST_FPS / SLOW_FPS, first = k ? last - FAST_FPS / SHARED_FPS + 1 : 0;
    cs_pose_frame frame = {0};
    int status = CS_DONE;
    for (int64_t i = first; i <= last && !status; i++)
        status = cs_playhead_frame(&c->fast, c->from + (double)i / FAST_FPS, &frame);
    const camsync_pose *fast = &frame.solved.pose;
    c->metres = fmax(c->metres, cs_distance(slow->position, fast->position));
    c->degrees = fmax(c->degrees, cs_degrees_between(slow->forward, fast->forward));
    return status;
}

static int compare_joiner(comparison *c, int64_t k, const cs_pose_frame *slow) {
    cs_pose_frame frame;
    int status = CS_DONE;
    if (k % JOINER_LIFE == 0) {
        cs_playhead_close(&c->joiner);
        status = open_like(c, &c->joiner, slow->time);
        c->joiner.viewer.cursors.no_history = true;
    }
    if (status || (status = cs_playhead_frame(&c->joiner, slow->time, &frame)) ||
        k % JOINER_LIFE < SETTLING)
        return status;
    c->joiner_frames++;
    c->joiner_in_step +=
        cs_distance(frame.solved.pose.position, slow->solved.pose.position) <= in_step;
    return CS_DONE;
}

static int compare(comparison *c, double to) {
    double start = cs_playhead_start_for(c->like->viewer.options, c->like->viewer.world, c->from);
    int status = open_like(c, &c->slow, start);
    if (!status)
        status = open_like(c, &c->fast, start);
    for (int64_t k = 0; !status && c->from + (double)k / SLOW_FPS <= to; k++) {
        cs_pose_frame frame;
        status = cs_playhead_frame(&c->slow, c->from + (double)k / SLOW_FPS, &frame);
        if (!status && k % (SLOW_FPS / SHARED_FPS) == 0)
            status = compare_rates(c, k, &frame.solved.pose);
        if (!status && k >= JOINER_LIFE) /* one that joined at the start would prove nothing */
            status = compare_joiner(c, k, &frame);
        if (!status && cs_interrupted())
            status = cs_complain(CS_FAILED, "interrupted");
        cs_progress("comparing viewers", frame.time - c->from, to - c->from);
    }
    cs_playhead_close(&c->slow);
    cs_playhead_close(&c->fast);
    cs_playhead_close(&c->joiner);
    return status;
}

typedef struct row {
    bool applies;
    const char *key, *label;
    double value; /* as in JSON; NaN if there was nothing to measure */
    double scale; /* from that to the table's unit */
    int decimals;
    const char *unit;
} row;

static void print_rows(const row *rows, size_t count, bool json) {
    for (const row *r = rows; r < rows + count; r++) {
        bool known = r->applies && !isnan(r->value);
        if (json && known)
            printf("%c\"%s\":%.9g", r == rows ? '{' : ',', r->key, r->value);
        else if (json)
            printf("%c\"%s\":null", r == rows ? '{' : ',', r->key);
        else if (known)
            printf("%-52s %9.*f%s\n", r->label, r->decimals, r->value * r->scale, r->unit);
    }
    if (json)
        puts("}");
}

static void print_report(const cs_score *s, const comparison *c, bool json) {
    bool walls = s->has_walls, group = s->has_group;
    /* clang-format off */
    const row rows[] = {
        {true, "frames", "frames scored", (double)s->frames, 1, 0, ""},
        {true, "left_out", "  left out: no subject, or beside a warp or a cut", (double)s->left_out, 1, 0, ""},
        {true, "seen", group ? "somebody is in the picture, clear of walls" : "the head is in the picture, clear of walls", s->seen, 100, 1, " %"},
        {true, "behind_player", "  but behind another player", s->behind_player, 100, 1, " %"},
        {group, "all_seen", "everybody is seen", s->all_seen, 100, 1, " %"},
        {group, "together", "they see each other from under 12 m", s->together, 100, 1, " %"},
        {group, "seen_together", "  of those frames, everybody is seen in", s->seen_together, 100, 1, " %"},
        {walls, "inside_wall", "the camera is inside a wall", (double)s->inside_wall, 1, 0, " frames"},
        {true, "jumps_per_minute", "it jumps over 0.5 m in a frame", s->jumps_a_minute, 1, 1, " times a minute"},
        {true, "close", "it is within 0.8 m of a head", s->close, 100, 1, " %"},
        {true, "median_distance", "its median distance", s->median_distance, 1, 2, " m"},
        {true, "acceleration_max", "its greatest acceleration", s->acceleration_max, 1, 0, " m/s2"},
        {true, "turn_p99", "the lens turns, at the 99th percentile", s->turn_p99, 1, 0, " deg/s"},
        {true, "turn_max", "  at the most", s->turn_max, 1, 0, " deg/s"},
        {true, "frame_rate_gap", "viewers at 30 and 144 fps differ by up to", c->metres, 1000, 3, " mm"},
        {true, "frame_rate_angle", "  and by up to", c->degrees, 1, 4, " deg"},
        {c->joiner_frames > 0, "joiner_in_step", "a joiner is within 1 cm after 5 s", c->joiner_in_step / fmax(c->joiner_frames, 1), 100, 1, " %"},
        {walls, "casts_mean", "casts a frame", s->casts_mean, 1, 1, ""},
        {walls, "casts_max", "  at the most", s->casts_max, 1, 0, ""},
    };
    /* clang-format on */
    print_rows(rows, sizeof rows / sizeof *rows, json);
}

int cs_report(const cs_playhead *solved, const cs_scorer *scorer, double from, double to) {
    const cs_options *options = solved->viewer.options;
    comparison c = {.like = solved, .from = from};
    cs_score score;
    int status = cs_scorer_total(scorer, options->fps, &score);
    if (!status)
        status = compare(&c, to);
    if (!status)
        print_report(&score, &c, options->json || options->given & CS_OPT(FORMAT));
    return status;
}
