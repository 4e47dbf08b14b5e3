/* Compares what games were told and show with what the logs hold. */
#include "tests/sim/world.h"

static void count_change(sim_game *game, const cs_frame *frame) {
    sim_ticket *ticket = sim_ticket_of(game, frame->origin.seq);
    sim_check(!ticket->in_log++, "change %" PRIu64 " of %s was applied twice", frame->origin.seq,
              game->name);
    sim_check(!ticket->refused, "change %" PRIu64 " of %s was refused, and applied",
              frame->origin.seq, game->name);
    sim_check(!ticket->rev || ticket->rev == frame->rev,
              "change %" PRIu64 " of %s is revision %" PRIu64 ", but was acknowledged as %" PRIu64,
              frame->origin.seq, game->name, frame->rev, ticket->rev);
}

static void count_changes(sim_game *game, const sim_file *file) {
    uint64_t last = 0;
    cs_record record;
    cs_frame frame;
    cs_log log;
    ok(cs_log_open(&log, cs_source_on(&file->bytes), NULL));
    while (cs_log_next(&log, &frame, NULL) > 0) {
        if (frame.kind != CS_FRAME_RECORD || cs_record_decode(frame.body, &record, NULL) ||
            strcmp(record.by, game->name) != 0)
            continue;
        count_change(game, &frame);
        sim_check(frame.origin.seq > last, "the changes of %s are out of order", game->name);
        last = frame.origin.seq;
    }
    cs_log_close(&log);
}

void sim_audit_tickets(sim_game *game) {
    uint64_t last = camsync_last_ticket(game->client);
    for (uint64_t i = 1; i <= last; i++)
        sim_ticket_of(game, i)->in_log = 0;
    for (const sim_file *file = game->world->disk.files; file; file = file->next)
        count_changes(game, file);
    for (uint64_t i = 1; i <= last; i++)
        sim_check(!game->tickets[i].rev || game->tickets[i].in_log,
                  "change %" PRIu64 " of %s was acknowledged, and lost", i, game->name);
}

/* `seek` starts from a snapshot; without it, every record from the first is applied. */
static cs_room read_log(const sim_file *file, int64_t time_us, bool seek) {
    cs_room room = {0};
    cs_error error;
    cs_log log;
    ok(cs_log_open(&log, cs_source_on(&file->bytes), NULL));
    int result = (seek ? cs_log_seek : cs_log_play)(&log, time_us, &room, &error);
    sim_check(!result, "%s", error.text);
    cs_log_close(&log);
    return room;
}

/* As far as they have been applied: what waits in their queues may differ. */
static bool same_state(cs_room a, cs_room b) {
    cs_room *rooms[] = {&a, &b};
    cs_buffer bytes[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        rooms[i]->queue_end = rooms[i]->queue_first;
        rooms[i]->rev = 0;
        rooms[i]->commit_us = 0;
        cs_snapshot_encode(rooms[i], &bytes[i]);
    }
    bool same = bytes[0].size == bytes[1].size &&
                (!bytes[0].size || memcmp(bytes[0].data, bytes[1].data, bytes[0].size) == 0);
    cs_buffer_free(&bytes[0]);
    cs_buffer_free(&bytes[1]);
    return same;
}

void sim_audit_view(sim_game *game) {
    const camsync_client *client = game->client;
    const sim_file *file = sim_file_of(game->world, client->source->epoch);
    /* A snapshot may be a little ahead of the play time of the game that it has just reached. */
    if (!file || !client->source->playhead.playing ||
        client->replica.room.time_us > cs_play_us(client))
        return;
    cs_room room = read_log(file, cs_play_us(client), true);
    sim_check(room.rev > client->replica.room.rev || same_state(room, client->replica.room),
              "at %.6f, %s differs from the log", game->status.play_time, game->name);
    cs_room_free(&room);
}

static void compare_camera(const sim_game *game, const cs_camera *camera) {
    cs_shot shot;
    cs_camera_shot(camera, game->client->source->playhead.us, &shot);
    for (int id = 1; id < CS_PARAM_END; id++) {
        const cs_param *param = cs_param_by_id(id);
        if (!param->eased)
            continue;
        double shown = current(game->client, camera->name, id);
        double logged = shot.slots[param->offset / sizeof(double)];
        sim_check(shown == logged, "%s never converged: it shows %s %s as %.9g, not %.9g",
                  game->name, camera->name, param->name, shown, logged);
    }
}

static void audit_screen(sim_game *game, const sim_file *file, uint64_t rev) {
    const camsync_status *status = &game->status;
    camsync_camera_info info = {.size = sizeof info};
    sim_check(status->state == CAMSYNC_STATE_LIVE && status->epoch == file->header.epoch &&
                  status->rev == rev && !status->unsent,
              "%s never converged: state %d, revision %" PRIu64 " of %" PRIu64 ", %u unsent; %s",
              game->name, status->state, status->rev, rev, status->unsent, status->reason);
    sim_audit_view(game);
    cs_room room = read_log(file, cs_play_us(game->client), true);
    for (uint32_t i = 0; i < room.camera_count; i++)
        compare_camera(game, room.cameras[i]);
    sim_check(camsync_camera_at(game->client, room.camera_count, &info) == CAMSYNC_E_NOT_FOUND,
              "%s never converged: it shows a camera that the room lacks", game->name);
    cs_room_free(&room);
}

void sim_audit_room(sim_world *world, const char *room) {
    const sim_file *file = world->disk.files;
    while (file && strcmp(file->header.room, room) != 0)
        file = file->next;
    sim_check(file && world->hub, "the room has no log, or no daemon");
    cs_room live = {0};
    int64_t time_us;
    ok(cs_hub_read(world->hub, &(cs_grant){0}, room, &live, &time_us, NULL));
    for (uint32_t i = 0; i < world->game_count; i++)
        sim_audit_tickets(world->games[i]);
    for (int seek = 0; seek < 2; seek++) {
        cs_room logged = read_log(file, time_us, seek);
        sim_check(logged.rev == live.rev && same_state(logged, live),
                  "the log does not replay to the daemon's state");
        cs_room_free(&logged);
    }
    for (uint32_t i = 0; i < world->game_count; i++) {
        const char *joined = world->games[i]->setup.room;
        if (strcmp(joined ? joined : "default", room) == 0)
            audit_screen(world->games[i], file, live.rev);
    }
    cs_room_free(&live);
}
