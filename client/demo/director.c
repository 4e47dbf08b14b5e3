#include "client/demo/director.h"

#include "client/cli/input.h"
#include "proto/json/cue.h"

#include <limits.h>
#include <stdio.h>

static const double PATIENCE = 20; /* seconds */
static const char *const shots[] = {"close-up", "two-shot", "crane", "rail", "turret", "chase"};

static int read_cues(const char *path, cs_buffer *cues) {
    cs_buffer text = {0};
    cs_lines lines;
    cs_bytes line;
    cs_fault fault;
    cs_record cue;
    int status = cs_input_text(path, CS_TEXT_FILE_MAX, &text);
    int read = status ? 0 : cs_lines_open(&lines, cs_written(&text), &fault);
    while (!status && !read && (read = cs_lines_next(&lines, &line, &fault)) > 0)
        if (!(read = cs_cue_read(line, NULL, &cue, NULL, &fault.error)))
            cs_write_raw(cues, &cue, sizeof cue);
    cs_buffer_free(&text);
    return read ? cs_input_fault(path, &fault) : cues->failed ? cs_complain_memory() : status;
}

static int failed(const cs_demo_director *director) {
    return cs_complain(CS_FAILED, "the director: %s", camsync_last_error(director->client));
}

int cs_demo_director_call(cs_demo_director *director, const cs_record *cue) {
    uint8_t buffer[CAMSYNC_RECORD_SIZE];
    cs_buffer encoded = cs_buffer_on(buffer, sizeof buffer);
    cs_record_encode(cue, &encoded);
    return camsync_submit(director->client, buffer, (uint32_t)encoded.size) < 0 ? failed(director)
                                                                                : CS_DONE;
}

/* Each sheet ends by taking its camera, which here is left to the running order. */
int cs_demo_director_set_up(cs_demo_director *director, const cs_cast *cast) {
    cs_buffer cues = {0};
    int status = CS_DONE;
    for (size_t i = 0; i < sizeof shots / sizeof *shots && !status; i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/docs/shots/%s.jsonl", CS_CHECKOUT, shots[i]);
        status = read_cues(path, &cues);
    }
    for (size_t i = 0; i < cs_cue_count(&cues) && !status; i++)
        if (cs_cues(&cues)[i].kind != CS_TAKE)
            status = cs_demo_director_call(director, &cs_cues(&cues)[i]);
    cs_buffer_free(&cues);
    for (size_t i = 0; i <= cast->people && !status; i++)
        if (camsync_name_player(director->client, i < cast->people ? i + 1 : CS_BALL,
                                cast->actors[i].name) < 0)
            status = failed(director);
    return status;
}

int cs_demo_director_update(cs_demo_director *director, double seconds) {
    camsync_wait(director->client, seconds);
    double now = cs_seconds(), dt = now - director->updated;
    director->updated = now;
    if (camsync_update(director->client, dt) < 0 ||
        camsync_get_status(director->client, &director->status) < 0)
        return failed(director);
    return CS_DONE;
}

int cs_demo_director_check(cs_demo_director *director) {
    camsync_event event = {.size = sizeof event};
    while (camsync_poll(director->client, &event) > 0)
        if (event.type == CAMSYNC_EVENT_REFUSED)
            return cs_complain(CS_FAILED, "a cue was refused: %s", event.text);
    return CS_DONE;
}

/* Until play time has passed all that was sent, so that a viewer's first frame has every camera. */
static int await_stored(cs_demo_director *director) {
    const camsync_status *live = &director->status;
    double deadline = cs_seconds() + PATIENCE, stored = INFINITY;
    int status = CS_DONE;
    while (!status && live->play_time < stored) {
        status = cs_demo_director_update(director, 0.01);
        if (isinf(stored) && live->state == CAMSYNC_STATE_LIVE && !live->unsent)
            stored = live->room_time;
        if (!status && cs_seconds() > deadline)
            return cs_complain(CS_FAILED, "camsyncd does not answer: %s", live->reason);
    }
    return status ? status : cs_demo_director_check(director);
}

int cs_demo_director_open(cs_demo_director *director, const char *server, uint32_t flags,
                          const cs_cast *cast) {
    camsync_config config = {
        .size = sizeof config, .flags = flags, .server = server, .name = CS_DIRECTOR_NAME};
    *director = (cs_demo_director){.status.size = sizeof director->status, .updated = cs_seconds()};
    if (camsync_open(&config, &director->client) < 0)
        return cs_complain(CS_FAILED, "%s", camsync_last_error(NULL));
    int status = read_cues(CS_CHECKOUT "/client/demo/show.jsonl", &director->order);
    if (!status)
        status = cs_demo_director_set_up(director, cast);
    return status ? status : await_stored(director);
}

void cs_demo_director_close(cs_demo_director *director) {
    camsync_close(director->client);
    director->client = NULL;
    cs_buffer_free(&director->order);
}
