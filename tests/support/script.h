/* Writes shows for tests: a room and its log, as a daemon would keep them. */
#ifndef TESTS_SCRIPT_H
#define TESTS_SCRIPT_H

#include "proto/log.h"
#include "tests/support/check.h"

#include <stdio.h>

typedef struct script {
    cs_room room;
    cs_buffer log;
    size_t snapshot_end, snapshot_size;
    cs_record next; /* the request being made */
    cs_error error;
} script;

static inline int64_t us(double seconds) {
    return llround(seconds * 1e6);
}

static inline script *script_open(void) {
    script *show = calloc(1, sizeof *show);
    require(show);
    cs_log_write_header(&show->log, &(cs_log_header){.epoch = 7, .room = "test"});
    return show;
}

static inline void script_close(script *show) {
    cs_room_free(&show->room);
    cs_buffer_free(&show->log);
    free(show);
}

/* Starts a request. `settings` is "NAME=VALUE ...", or NULL. */
static inline cs_record *draft(script *show, cs_kind kind, const char *name, const char *settings) {
    char key[64], text[200];
    cs_record_init(&show->next, kind);
    cs_name_copy(show->next.name, name);
    for (int used; settings && sscanf(settings, " %63[^=]=%199s%n", key, text, &used) == 2;
         settings += used) {
        const cs_param *param = cs_param_by_name(key, &show->error);
        cs_value value;
        require(param && !cs_value_from_text(param, text, &value, &show->error));
        cs_record_set(&show->next, param->id, &value);
    }
    return &show->next;
}

/* Commits the draft at that time, or says why not. */
static inline int try_commit(script *show, double time) {
    cs_buffer record = {0};
    int result = cs_room_admit(&show->room, &show->next, us(time), &show->error);
    if (result)
        return result;
    cs_record_encode(&show->next, &record);
    require(!cs_room_push(&show->room, cs_written(&record), &show->next, NULL));
    require(!cs_room_advance(&show->room, show->next.commit_us));
    cs_log_write_record(&show->log, cs_written(&record), (cs_request_id){1, show->next.rev});
    cs_buffer_free(&record);
    size_t size = show->log.size;
    if (cs_log_snapshot_due(size - show->snapshot_end, show->snapshot_size)) {
        cs_log_write_snapshot(&show->log, &show->room, (cs_bytes){0});
        show->snapshot_end = show->log.size;
        show->snapshot_size = show->log.size - size;
    }
    return CS_OK;
}

static inline void commit(script *show, double time) {
    if (try_commit(show, time))
        fail_msg("%s", show->error.text);
}

static inline void blend(script *show, double time, const char *camera, const char *settings,
                         double seconds, cs_ease ease) {
    require(!cs_record_set_blend(draft(show, CS_SET, camera, settings), seconds, ease, 0, NULL));
    commit(show, time);
}

static inline void cut(script *show, double time, const char *camera, const char *settings) {
    blend(show, time, camera, settings, 0, CS_EASE_SMOOTH);
}

/* An end of the range one time in four, and otherwise within a fader's. */
static inline void random_value(uint64_t *seed, const cs_param *param, cs_value *value) {
    double numbers[3];
    uint64_t ids[3];
    for (size_t i = 0; i < 3; i++) {
        uint64_t pick = random_bits(seed) % 8;
        numbers[i] = pick == 0   ? param->min
                     : pick == 1 ? param->max
                                 : random_between(seed, param->fader_min, param->fader_max);
        numbers[i] = param->steps == 1 ? round(numbers[i]) : numbers[i];
        ids[i] = random_bits(seed) % 4;
    }
    size_t count = random_bits(seed) % (param->type == CS_TYPE_GROUP ? 4 : 2);
    if (param->type == CS_TYPE_NAME)
        require(!cs_value_from_text(param, count ? "a" : "b", value, NULL));
    else if (param->type == CS_TYPE_PLAYER || param->type == CS_TYPE_GROUP)
        require(!cs_value_from_ids(param, ids, count, value, NULL));
    else
        require(!cs_value_from_numbers(param, numbers, param->type == CS_TYPE_VECTOR ? 3 : 1, value,
                                       NULL));
}

/* Drafts a request of any kind, which the room may refuse. */
static inline void random_draft(script *show, uint64_t *seed) {
    static const cs_kind kinds[] = {CS_SET,  CS_SET,  CS_SET,    CS_SET,    CS_SET,    CS_SET,
                                    CS_TAKE, CS_TAKE, CS_REMOVE, CS_CANCEL, CS_POINTS, CS_ROSTER};
    static const char *const names[] = {"a", "b", "\xe8\x88\x9e\xe5\x8f\xb0"};
    cs_kind kind = kinds[random_bits(seed) % 12];
    cs_record *request = draft(show, kind, names[random_bits(seed) % 3], NULL);
    double points[12];
    for (size_t i = 0; i < 12; i++)
        points[i] = random_between(seed, -9, 9);
    require(!cs_record_set_points(request, points, 4, random_bits(seed) % 2, NULL));
    for (uint64_t count = random_bits(seed) % 6; count > 0; count--) {
        const cs_param *param = cs_param_by_id(1 + random_bits(seed) % (CS_PARAM_END - 1));
        cs_value value;
        random_value(seed, param, &value);
        cs_record_set(request, param->id, &value);
    }
    request->blend_us = random_bits(seed) % 3 ? us(random_between(seed, 0, 3)) : 0;
    request->ease = (cs_ease)(random_bits(seed) % CS_EASE_COUNT);
    request->turns = random_bits(seed) % 16 ? 0 : -1;
    request->id = kind == CS_CANCEL ? show->room.rev : random_bits(seed) % 4;
    request->flags = CS_RELATIVE;
    request->time_us = random_bits(seed) % 4 ? 0 : us(random_between(seed, 0, 1));
}

/* That many changes, `gap` seconds apart on average. */
static inline script *random_show(uint64_t seed, uint64_t changes, double gap) {
    script *show = script_open();
    for (double time = 0; show->room.rev < changes;) {
        random_draft(show, &seed);
        try_commit(show, time += random_between(&seed, 0, 2 * gap));
    }
    return show;
}

#endif
