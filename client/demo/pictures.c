/* The show's contact sheet, and the cookbook's strips. */
#include "client/cli/input.h"
#include "client/demo/glider.h"
#include "client/demo/page.h"
#include "client/demo/scenery.h"
#include "client/demo/show.h"

#include <string.h>

enum {
    ACROSS = CS_PANEL_WIDTH + CS_PANEL_GAP,
    DOWN = CS_PANEL_HEIGHT + CS_PANEL_GAP / 2,
    COLUMNS = 4,
    ROWS = 3,
    LEFT = CS_PAGE_MARGIN + 22, /* leaves room for the rows' labels */
    TOP = 50,
    HEADING = 30,
    BLOCK = HEADING + ROWS * DOWN + 6,
    SHEET_WIDTH = LEFT + COLUMNS * ACROSS - CS_PANEL_GAP + CS_PAGE_MARGIN,
    STRIP_PANELS = 3
};

static bool is_moment(const cs_record *cue) {
    return cue->kind == CS_MARK && strcmp(cue->name, "end") != 0;
}

/* The joiner has the fewest frames, so the others' are picked to match its own. */
static void draw_moment(const cs_page *page, const cs_show *show, const cs_record *mark,
                        int index) {
    static const char *const labels[ROWS] = {"144 fps viewer", "30 fps late joiner",
                                             "replay of the log"};
    const cs_demo_viewer *first = &show->live[CS_FIRST], *joiner = &show->live[CS_JOINER];
    bool joining = !strcmp(mark->name, "join");
    const camsync_pose *late = cs_frame_from(joiner, joining ? 0 : cs_cue_time(mark));
    if (!joining && cs_cue_time(mark) < cs_frames(joiner)->time)
        late = NULL;
    double time = (late ? late->time : cs_cue_time(mark)) - 0.5 / first->fps;
    const camsync_pose *poses[ROWS] = {cs_frame_from(first, time), late,
                                       cs_frame_from(&show->replays[CS_FIRST], time)};
    int x = LEFT + index % COLUMNS * ACROSS, y = TOP + index / COLUMNS * BLOCK + HEADING;
    bool blending = joining && cs_frames(joiner)->flags & CAMSYNC_POSE_BLENDING;
    cs_page_text(page, x, y - 9, CS_HEADING, blending ? "joining in mid-blend" : mark->name);
    for (int row = 0; row < ROWS; row++, y += DOWN) {
        cs_page_panel(page, x, y, poses[row]);
        if (!poses[row])
            cs_page_text(page, x + 75, y + CS_PANEL_HEIGHT / 2 + 5, CS_NOTE, "not joined yet");
        if (index % COLUMNS == 0)
            cs_page_text(page, x - 10, y + CS_PANEL_HEIGHT / 2, CS_ROW_LABEL, labels[row]);
    }
}

int cs_show_draw(const cs_show *show, const char *path) {
    static const char title[] = "One show on three screens, with no transform sent";
    const cs_record *cues = cs_cues(&show->stored), *end = cues + cs_cue_count(&show->stored);
    int moments = 0;
    for (const cs_record *cue = cues; cue < end; cue++)
        moments += is_moment(cue);
    int height = TOP + (moments + COLUMNS - 1) / COLUMNS * BLOCK + 32;
    cs_page page = {.path = path, .cast = show->cast};
    if (cs_page_open(&page, SHEET_WIDTH, height, title))
        return CS_FAILED;
    cs_page_text(&page, LEFT, 36, CS_TITLE, title);
    cs_page_text(&page, SHEET_WIDTH - CS_PAGE_MARGIN, 36, CS_NOTE_RIGHT,
                 "each solves the camera from its own bones");
    for (int index = 0; cues < end; cues++)
        if (is_moment(cues))
            draw_moment(&page, show, cues, index++);
    cs_page_legend(&page, LEFT, height - 16, COLUMNS * ACROSS);
    return cs_page_close(&page);
}

/* The scenery is drawn for a camera that avoids walls, and the glider for one that follows it. */
static cs_scene_extras extras_for(camsync_client *client) {
    camsync_pose_ex solved = {.size = sizeof solved};
    double avoid = 0;
    uint64_t target = 0;
    camsync_solve_ex(client, NULL, CS_ASPECT, &solved);
    camsync_get(client, NULL, CAMSYNC_AVOID, &avoid);
    camsync_get_players(client, NULL, CAMSYNC_TARGET, &target, 1);
    return (cs_scene_extras){avoid > 0, target == CS_GLIDER, solved.focus, solved.aperture};
}

static int draw_strip(cs_demo_viewer *viewer, const char *sheet, const char *path) {
    const double shortest = 3, longest = 600; /* seconds */
    char name[CAMSYNC_NAME_SIZE];
    cs_name_from_path(sheet, name);
    cs_page page = {.path = path, .cast = viewer->cast};
    if (cs_page_open(&page, STRIP_PANELS * ACROSS + CS_PANEL_GAP,
                     CS_PANEL_HEIGHT + 2 * CS_PANEL_GAP, name))
        return CS_FAILED;
    camsync_get_status(viewer->client, &viewer->status);
    double frames = cs_clamp(viewer->status.end_time, shortest, longest) * viewer->fps;
    int status = CS_DONE;
    for (int panel = 0, k = 0; panel < STRIP_PANELS && !status; panel++) {
        while (!status && k <= round(frames * (panel + 1) / STRIP_PANELS))
            status = cs_demo_viewer_replay_frame(viewer, k++ / viewer->fps);
        page.extras = extras_for(viewer->client);
        if (!status)
            cs_page_panel(&page, CS_PANEL_GAP + panel * ACROSS, CS_PANEL_GAP,
                          cs_frame_from(viewer, INFINITY));
    }
    int closed = cs_page_close(&page);
    return status ? status : closed;
}

int cs_shot_draw(const cs_cast *cast, const char *sheet, const char *path) {
    cs_recording recording;
    cs_demo_viewer viewer = {.cast = cast, .fps = 60};
    camsync_level *level = NULL;
    int status = cs_recording_open(&recording, sheet, CAMSYNC_AXES_GLTF);
    if (!status)
        status =
            cs_demo_viewer_open(&viewer, (camsync_config){.log = recording.file < 0 ? NULL : sheet,
                                                          .log_data = recording.bytes.data,
                                                          .log_size = recording.bytes.size});
    if (!status && !(status = cs_scenery_level(&level))) {
        camsync_set_walls(viewer.client, camsync_level_cast, level);
        status = draw_strip(&viewer, sheet, path);
    }
    cs_demo_viewer_close(&viewer);
    camsync_level_close(level);
    cs_recording_close(&recording);
    return status;
}
