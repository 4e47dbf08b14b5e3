/* The command that directs a match: a live room from its feed, or files into a cue sheet. */
#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/input.h"
#include "client/cli/viewer.h"
#include "client/include/camsync_direct.h"
#include "proto/json/print.h"

#include <math.h>
#include <strings.h>

enum { STEPS_PER_SECOND = 20 };

static int complain_of(camsync_client *client, int32_t code) {
    return code >= 0 ? CS_DONE
                     : cs_complain(code == CAMSYNC_E_INVALID ? CS_BAD_INPUT : CS_FAILED, "%s",
                                   camsync_last_error(client));
}

/* An id, or a name on the client's roster. */
static bool find_ball(camsync_client *client, const char *text, uint64_t *id) {
    char name[CAMSYNC_NAME_SIZE];
    if (cs_parse_id(text, id))
        return true;
    for (uint32_t i = 0; camsync_roster_at(client, i, id, name) == CAMSYNC_OK; i++)
        if (strcasecmp(name, text) == 0)
            return true;
    return false;
}

static int open_director(const cs_options *options, camsync_client *client,
                         camsync_direct **direct) {
    camsync_direct_rules rules = {.size = sizeof rules,
                                  .flags =
                                      (options->room_cameras ? CAMSYNC_DIRECT_ROOM_CAMERAS : 0) |
                                      (options->ball ? CAMSYNC_DIRECT_BALL : 0) |
                                      (options->replays ? CAMSYNC_DIRECT_REPLAYS : 0),
                                  .min_shot = options->min_shot,
                                  .look_ahead = options->look_ahead,
                                  .yield = options->yield};
    if (options->ball && !find_ball(client, options->ball, &rules.ball))
        return cs_complain(CS_BAD_INPUT,
                           "--ball \"%.64s\" is neither a player id nor a name on the roster",
                           options->ball);
    camsync_camera_info info = {.size = sizeof info};
    if (options->room_cameras && camsync_camera_at(client, 0, &info) != CAMSYNC_OK)
        cs_warn("there are no cameras to cut between yet");
    return complain_of(client, camsync_direct_open(client, &rules, direct));
}

/* From files ------------------------------------------------------------------------------------*/

/* Reads the events' records in order. */
typedef struct cursor {
    cs_log log;
    cs_record next;
    bool has_next;
} cursor;

/* The files are played into a local room, as a game server would play them. Marks are sent early by
 * the look-ahead, scheduled for their time, so the director knows no more than it would live. */
typedef struct rehearsal {
    const cs_options *options;
    cs_world world;
    cs_recording events;
    cursor marks, cues; /* the first runs ahead */
    camsync_client *client;
    camsync_direct *direct;
    cs_viewer viewer;
    cs_room room; /* kept beside the client, to know the game time before each update */
    cs_buffer text;
    uint64_t printed, cuts;
} rehearsal;

static int advance(rehearsal *r, cursor *c) {
    cs_frame frame;
    cs_error error;
    int read;
    while ((read = cs_log_next(&c->log, &frame, &error)) > 0 && frame.kind != CS_FRAME_RECORD)
        continue;
    c->has_next = read > 0;
    if (read < 0 || (read > 0 && cs_record_decode(frame.body, &c->next, &error)))
        return cs_recording_fault(&r->events, &error);
    return CS_DONE;
}

static int submit(rehearsal *r, const cs_record *stored) {
    uint8_t space[CS_RECORD_MAX];
    cs_buffer request = cs_buffer_on(space, sizeof space);
    cs_record record = *stored;
    record.rev = 0;
    record.commit_us = 0;
    cs_record_encode(&record, &request);
    return complain_of(r->client, camsync_submit(r->client, request.data, (uint32_t)request.size));
}

static void print_cue(rehearsal *r, cs_record *record) {
    record->rev = ++r->printed;
    cs_json_print_cue(record, false, r->options->axes, &r->text);
}

static bool is_due(const cursor *c, double time) {
    return c->has_next && c->next.commit_us <= llround(time * CS_SECOND);
}

/* A mark is printed here, at its time, and all else when the room has stored it. */
static int play_events(rehearsal *r, double time) {
    int status = CS_DONE;
    while (!status && is_due(&r->marks, time + r->options->look_ahead + 1.0 / STEPS_PER_SECOND))
        if (r->marks.next.kind != CS_MARK || !(status = submit(r, &r->marks.next)))
            status = advance(r, &r->marks);
    while (!status && is_due(&r->cues, time)) {
        cs_record *cue = &r->cues.next;
        if (cue->kind == CS_CANCEL)
            return cs_complain(CS_BAD_INPUT, "%s: events cannot be cancelled; leave them out",
                               r->events.path);
        if (cue->kind == CS_MARK)
            print_cue(r, cue);
        else
            status = submit(r, cue);
        status = status ? status : advance(r, &r->cues);
    }
    return status;
}

static int print_changes(rehearsal *r) {
    const void *data;
    uint32_t size;
    cs_record record;
    cs_error error;
    for (int32_t kind; (kind = camsync_next_record(r->client, &data, &size)) > 0;) {
        if (kind != CAMSYNC_RECORD_CHANGE)
            continue;
        if (cs_room_push(&r->room, (cs_bytes){data, size}, &record, &error))
            return cs_complain(CS_FAILED, "%s", error.text);
        if (record.kind != CS_MARK)
            print_cue(r, &record);
    }
    for (camsync_event event = {.size = sizeof event}; camsync_poll(r->client, &event) == 1;)
        if (event.type == CAMSYNC_EVENT_REFUSED)
            return cs_complain(CS_FAILED, "%s", event.text);
    return cs_print(&r->text);
}

static int update(rehearsal *r, double time) {
    camsync_step step = {.size = sizeof step,
                         .flags = CAMSYNC_STEP_PLAY_TIME | CAMSYNC_STEP_ROOM_CLOCK,
                         .play_time = time};
    step.dt = time > 0 ? 1.0 / STEPS_PER_SECOND : 0;
    if (cs_room_advance(&r->room, llround(time * CS_SECOND)))
        return cs_complain_memory();
    int status = cs_viewer_put_players(&r->viewer, &r->room, time);
    return status ? status : complain_of(r->client, camsync_update_step(r->client, &step));
}

static int rehearse_step(rehearsal *r, double time) {
    int status = update(r, time);
    if (status || (status = play_events(r, time)))
        return status;
    /* The ball's name may be in the first cues. */
    if (!r->direct && ((status = print_changes(r)) || (status = update(r, time)) ||
                       (status = open_director(r->options, r->client, &r->direct))))
        return status;
    int32_t cut = camsync_direct_update(r->direct);
    r->cuts += cut == 1;
    return cut < 0 ? complain_of(r->client, cut) : print_changes(r);
}

static int open_rehearsal(rehearsal *r) {
    const cs_options *options = r->options;
    int status = cs_world_open(&r->world, options);
    if (status)
        return status;
    if (options->events) {
        if ((status = cs_recording_open(&r->events, options->events, options->axes)))
            return status;
        r->marks.log = r->events.log;
        r->marks.log.window = (cs_buffer){0};
        r->cues.log = r->marks.log;
        if ((status = advance(r, &r->marks)) || (status = advance(r, &r->cues)))
            return status;
    }
    camsync_config config = {
        .size = sizeof config, .flags = CAMSYNC_OPEN_RECORDS, .name = options->name};
    if ((status = complain_of(NULL, camsync_open(&config, &r->client))))
        return status;
    cs_viewer_open(&r->viewer, options, &r->world, r->client);
    return CS_DONE;
}

/* Until the players' motion ends, on whatever clock the events tie it to. */
static bool has_more(const rehearsal *r, double time) {
    if (r->options->given & CS_OPT(FOR))
        return time <= r->options->duration;
    int64_t game_us, room_us = llround(time * CS_SECOND), later_us;
    cs_ties_game_time(&r->room.ties, room_us, &game_us);
    cs_ties_game_time(&r->room.ties, room_us + 1000 * CS_SECOND, &later_us);
    return r->cues.has_next ||
           (later_us > game_us && game_us <= llround(cs_world_end(&r->world) * CS_SECOND));
}

static int direct_files(const cs_options *options) {
    rehearsal r = {.options = options, .events.file = -1};
    int status = open_rehearsal(&r);
    cs_catch_signals();
    for (int64_t k = 0; !status && !cs_stopping() && has_more(&r, (double)k / STEPS_PER_SECOND);
         k++)
        status = rehearse_step(&r, (double)k / STEPS_PER_SECOND);
    if (!status && cs_interrupted())
        status = cs_complain(CS_FAILED, "interrupted");
    if (!status && r.cuts == 0)
        cs_warn("no cut was made: no camera could show a player");
    camsync_direct_close(r.direct);
    camsync_close(r.client);
    cs_viewer_close(&r.viewer);
    cs_log_close(&r.marks.log);
    cs_log_close(&r.cues.log);
    cs_recording_close(&r.events);
    cs_world_close(&r.world);
    cs_room_free(&r.room);
    cs_buffer_free(&r.text);
    return status;
}

/* Live ------------------------------------------------------------------------------------------*/

typedef enum { DOING_NOTHING, WAITING, DIRECTING, YIELDING } activity;

static activity report(camsync_client *client, const camsync_direct *direct, activity before) {
    static const char *const texts[] = {
        [WAITING] = "waiting for players in the room's feed",
        [DIRECTING] = "directing",
        [YIELDING] = "someone has taken over; waiting until they have been idle for a while"};
    camsync_player_ex player = {.size = sizeof player};
    activity now = camsync_player_at(client, 0, &player) == CAMSYNC_OK ? DIRECTING : WAITING;
    if (camsync_direct_yielding(direct) > 0)
        now = YIELDING;
    if (now != before)
        cs_say("%s", texts[now]);
    return now;
}

static int run_live(cs_connection *connection, camsync_direct *direct, const cs_options *options) {
    double start = cs_seconds();
    activity doing = DOING_NOTHING;
    int status = CS_DONE;
    cs_catch_signals();
    while (!status && !cs_interrupted() && cs_seconds() - start < options->duration) {
        if ((status = cs_connection_wait(connection, 0.02)))
            break;
        status = complain_of(connection->client, camsync_direct_update(direct));
        if (cs_seconds() - start > 1)
            doing = report(connection->client, direct, doing);
    }
    return status;
}

static int direct_live(const cs_options *options) {
    cs_connection connection = {0};
    cs_world world = {0};
    camsync_direct *direct = NULL;
    int status = cs_world_open(&world, options);
    if (!status)
        status = cs_connection_open(&connection, options, CAMSYNC_OPEN_FEED, 0.1);
    connection.passes_holds = true;
    if (!status && connection.status.role != CAMSYNC_ROLE_DIRECTOR)
        status = cs_complain(CS_FAILED, "directing needs a token with the director's role");
    if (!status && world.level)
        camsync_set_walls(connection.client, camsync_level_cast, world.level);
    if (!status)
        status = open_director(options, connection.client, &direct);
    if (!status)
        status = run_live(&connection, direct, options);
    camsync_direct_close(direct);
    cs_connection_close(&connection);
    cs_world_close(&world);
    return status;
}

int cs_command_direct(const cs_options *options) {
    if (options->given & (CS_OPT(TRACK) | CS_OPT(PLAYER)))
        return direct_files(options);
    if (options->events)
        return cs_complain(CS_BAD_INPUT, "--events needs the players too: add --track or --player");
    return direct_live(options);
}
