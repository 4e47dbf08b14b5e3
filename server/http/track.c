#include "server/http/track.h"

#include "proto/json/print.h"
#include "server/http/query.h"
#include "server/hub/feed_export.h"

#include <math.h>
#include <stdlib.h>

enum { SAMPLES_PER_PIECE = 512 };

typedef struct track {
    cs_body body;
    cs_room_access access;
    cs_track_span span;
    uint64_t runs_seen, run; /* how many so far, and the hub's number for the last */
    cs_feed_export *feed;
    size_t count;
    cs_feed_sample samples[SAMPLES_PER_PIECE];
} track;

/* Leaves `*time_us` as it is if the key is absent. */
static int read_time(const char *query, const char *key, int64_t *time_us, cs_error *error) {
    double seconds = (double)*time_us / CS_SECOND;
    if (cs_query_number(query, key, &seconds, error))
        return CS_E_INVALID;
    *time_us = llround(fmax(-(double)CS_TIME_MAX, fmin(seconds * CS_SECOND, (double)CS_TIME_MAX)));
    return CS_OK;
}

static bool has_key(const char *query, const char *key) {
    char value[CS_NAME_SIZE];
    return cs_query_text(query, key, value, NULL) != 0;
}

int cs_track_span_read(const char *query, cs_track_span *span, cs_error *error) {
    static const char *const keys[] = {"from", "to",   "run",  "game_from", "game_to",
                                       "at",   "axes", "room", NULL};
    bool by_game_time =
        has_key(query, "game_from") || has_key(query, "game_to") || has_key(query, "at");
    const char *from = by_game_time ? "game_from" : "from", *to = by_game_time ? "game_to" : "to";
    double run = 0;
    *span = (cs_track_span){by_game_time, by_game_time ? -CS_TIME_MAX : 0, CS_TIME_MAX,
                            .at_us = CS_TIME_MAX};
    if (cs_query_check(query, keys, error) || read_time(query, from, &span->from_us, error) ||
        read_time(query, to, &span->to_us, error) || read_time(query, "at", &span->at_us, error) ||
        cs_query_number(query, "run", &run, error))
        return CS_E_INVALID;
    if (by_game_time && (has_key(query, "from") || has_key(query, "to") || has_key(query, "run")))
        return cs_fail(error, CS_E_INVALID,
                       "from, to and run do not go with game_from, game_to and at");
    if (span->from_us > span->to_us)
        return cs_fail(error, CS_E_INVALID, "%s is later than %s", from, to);
    if (run < 0 || run > UINT32_MAX || run != floor(run))
        return cs_fail(error, CS_E_INVALID, "run is a whole number from 1, not %.15g", run);
    span->run = (uint64_t)run;
    return CS_OK;
}

/* Keeps the sample that was just read, if it is of the run wanted. Returns as `read` does. */
static int sift(track *self, cs_error *error) {
    self->runs_seen += !self->runs_seen || cs_feed_export_run(self->feed) != self->run;
    self->run = cs_feed_export_run(self->feed);
    if (!self->span.run && self->runs_seen > 1)
        return cs_fail(error, CS_E_CONFLICT,
                       "the game's clock starts again here, as on a new map; ask for each part "
                       "with ?run=1, ?run=2 and so on");
    if (self->span.run && self->runs_seen > self->span.run)
        return 0;
    self->count += self->runs_seen >= self->span.run;
    return 1;
}

static int open_feed(track *self, cs_error *error) {
    const cs_room_access *access = &self->access;
    const cs_track_span *span = &self->span;
    bool by_game_time = span->by_game_time;
    int status = cs_feed_export_open(access->hub, &access->grant, access->room,
                                     by_game_time ? 0 : span->from_us,
                                     by_game_time ? CS_TIME_MAX : span->to_us, &self->feed, error);
    if (status || !by_game_time)
        return status;
    return cs_feed_export_by_game_time(self->feed, span->at_us, span->from_us, span->to_us, error);
}

static int read_samples(cs_body *body, cs_error *error) {
    track *self = (track *)body;
    self->count = 0;
    int status = self->feed ? CS_OK : open_feed(self, error);
    if (status)
        return status;
    status = 1;
    for (size_t i = 0; i < SAMPLES_PER_PIECE && status > 0; i++)
        if ((status = cs_feed_export_next(self->feed, &self->samples[self->count], error)) > 0)
            status = sift(self, error);
    body->begun |= self->count > 0;
    if (!status && self->runs_seen < self->span.run)
        return cs_fail(error, CS_E_NOT_FOUND,
                       "that span of the feed has only %u runs of the game's clock",
                       (unsigned)self->runs_seen);
    return status;
}

static int write_samples(cs_body *body, cs_error *error) {
    const track *self = (track *)body;
    (void)error;
    for (size_t i = 0; i < self->count; i++)
        cs_json_print_sample(&self->samples[i], self->access.axes, &body->piece);
    return CS_OK;
}

static void free_track(cs_body *body) {
    cs_feed_export_close(((track *)body)->feed);
    free(body);
}

cs_body *cs_track_body(cs_worker *worker, const cs_room_access *access, cs_track_span span) {
    static const cs_body_steps steps = {read_samples, write_samples, free_track};
    track *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->body = (cs_body){&steps, worker, .size = CS_SIZE_UNKNOWN};
    self->access = *access;
    self->span = span;
    return &self->body;
}
