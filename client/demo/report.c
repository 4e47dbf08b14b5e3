/* The show's figures. docs/demo.md explains them. */
#include "client/cli/terminal.h"
#include "client/demo/compare.h"
#include "client/demo/show.h"

#include <stdio.h>

static const double SETTLING = 2; /* seconds: over six times the show's slowest smoothing */
static const cs_gap replay_bound = {.metres = 0.0001, .degrees = 0.001};
static const cs_gap viewer_bound = {.metres = 0.05, .degrees = 1};

enum {
    TRANSFORM_RATE = 20,  /* a second */
    TRANSFORM_BYTES = 32, /* position, rotation and FOV, as floats */
    HEADER_BYTES = 38     /* ENet's 10 for an unreliable packet, UDP's 8 and IP's 20 */
};

/* False if the gap is beyond a bound, or there was nothing to hold to it. */
static bool print_gap(const char *what, cs_gap gap, const cs_gap *bound) {
    bool within =
        !bound || (gap.frames && gap.metres <= bound->metres && gap.degrees <= bound->degrees);
    printf("  %-36s %8.3f mm %7.3f deg %7zu   ", what, gap.metres * 1000, gap.degrees, gap.frames);
    if (bound)
        printf("%g mm, %g deg%s\n", bound->metres * 1000, bound->degrees, within ? "" : "  FAILED");
    else
        puts("none");
    return within;
}

static bool print_gaps(const cs_show *show) {
    const cs_demo_viewer *first = &show->live[CS_FIRST], *joiner = &show->live[CS_JOINER];
    double settled = cs_frames(joiner)->time + SETTLING;
    printf("\n%-38s %11s %11s %7s   %s\n", "Furthest apart, at equal play times", "position",
           "aim or FOV", "frames", "bound");
    bool agreed = print_gap("replay and 144 fps viewer",
                            cs_gap_by_frame(first, &show->replays[CS_FIRST]), &replay_bound);
    agreed &= print_gap("replay and 30 fps viewer",
                        cs_gap_by_frame(joiner, &show->replays[CS_JOINER]), &replay_bound);
    print_gap("the viewers, joiner's first 2 s",
              cs_gap_by_time(joiner, first, &show->stored, 0, settled), NULL);
    agreed &=
        print_gap("the viewers, from then on",
                  cs_gap_by_time(joiner, first, &show->stored, settled, INFINITY), &viewer_bound);
    puts("The log is replayed at each viewer's own frame times. Between the viewers, the 144 fps\n"
         "frames are interpolated. A joiner's smoothing starts at rest, and takes time to settle.");
    return agreed;
}

static void print_measured(const cs_demo_viewer *viewer) {
    const camsync_status *status = &viewer->status;
    double seconds = status->play_time - cs_frames(viewer)->time;
    double bytes = (double)(status->bytes_sent + status->bytes_received);
    printf("  measured  camsync, %3g fps viewer     %6.0f B/s   %.0f B in %.1f s, both ways, with "
           "joining\n",
           viewer->fps, bytes / cs_max(seconds, 1 / viewer->fps), bytes, seconds);
}

static void print_computed(size_t cameras) {
    printf("  computed  %zu transform%s at %d Hz      %6zu B/s   %d B a camera + %d B of headers, "
           "one way\n",
           cameras, cameras == 1 ? " " : "s", TRANSFORM_RATE,
           TRANSFORM_RATE * (cameras * TRANSFORM_BYTES + HEADER_BYTES), TRANSFORM_BYTES,
           HEADER_BYTES);
}

int cs_show_report(const cs_show *show) {
    bool agreed = print_gaps(show);
    puts("\nOn the wire for each viewer, with ENet, UDP and IP headers");
    for (int i = 0; i < CS_VIEWERS; i++)
        print_measured(&show->live[i]);
    print_computed(1);
    print_computed(show->cameras);
    return agreed ? CS_DONE : cs_complain(CS_FAILED, "the cameras did not agree within the bounds");
}
