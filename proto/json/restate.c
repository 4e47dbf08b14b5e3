#include "proto/json/restate.h"

#include "proto/json/print.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct entry {
    int64_t time_us; /* or BASE */
    size_t offset;   /* of its record in the pool */
} entry;

/* The time of the records that everything else builds on, which is known last. */
enum { BASE = -1 };

typedef struct restatement {
    int64_t now_us;
    int64_t settled_us; /* since when nothing but what still moves has changed */
    cs_buffer pool, entries;
    cs_record record;
} restatement;

/* A place, the rate that adds to it, and what has been added. */
typedef struct drift {
    cs_param_id place, rate;
    size_t phase_offset;
} drift;

static const drift drifts[] = {{CS_YAW, CS_SPIN, offsetof(cs_camera, spin)},
                               {CS_RAIL_AT, CS_RAIL_SPEED, offsetof(cs_camera, travel)}};
enum { DRIFT_COUNT = sizeof drifts / sizeof *drifts };

static size_t slot_of(cs_param_id id) {
    return cs_param_by_id(id)->offset / sizeof(double);
}

static cs_phase *phase_of(cs_camera *camera, const drift *of) {
    return (cs_phase *)(void *)((char *)camera + of->phase_offset);
}

static int64_t end_of(const cs_blend *blend) {
    return blend->start_us + blend->length_us;
}

static bool running(const cs_blend *blend, int64_t time_us) {
    return blend->length_us && end_of(blend) > time_us;
}

static bool still_runs(restatement *s, const cs_blend *blend) {
    if (!running(blend, s->now_us) && end_of(blend) > s->settled_us)
        s->settled_us = end_of(blend);
    return running(blend, s->now_us);
}

static cs_record *begin(restatement *s, cs_kind kind, const char *name) {
    return cs_record_begin(&s->record, kind, name);
}

static void add(restatement *s, cs_blend when) {
    uint8_t buffer[CS_RECORD_MAX];
    cs_buffer encoded = cs_buffer_on(buffer, sizeof buffer);
    entry added = {when.start_us, s->pool.size};
    s->record.blend_us = when.length_us;
    s->record.ease = when.ease;
    cs_record_encode(&s->record, &encoded);
    cs_write_blob(&s->pool, cs_written(&encoded));
    cs_write_raw(&s->entries, &added, sizeof added);
}

static void add_cut(restatement *s, int64_t time_us) {
    add(s, (cs_blend){.start_us = time_us});
}

static void set_curve(cs_record *record, const cs_camera *camera, cs_param_id id, bool goal) {
    const cs_param *param = cs_param_by_id(id);
    const cs_curve *curve = &camera->curves[slot_of(id)];
    int64_t low = llround(param->min * param->steps), high = llround(param->max * param->steps);
    cs_value value = {.count = param->type == CS_TYPE_VECTOR ? 3 : 1};
    for (size_t i = 0; i < value.count; i++) {
        int64_t steps = goal ? curve[i].to : curve[i].from;
        if (cs_param_is_angle(param) && (steps < low || steps > high))
            steps = cs_wrap_mdeg(steps);
        value.steps[i] = steps < low ? low : steps > high ? high : steps;
    }
    cs_record_set(record, id, &value);
    int64_t travel = curve->to - curve->from;
    if (goal && id == CS_YAW)
        record->turns = (int32_t)((travel - cs_wrap_mdeg(travel)) / 360000);
}

static void set_rig(cs_record *record, const cs_rig *rig, const cs_rig *beneath) {
    for (int id = 1; id < CS_PARAM_END; id++) {
        const cs_param *param = cs_param_by_id(id);
        cs_value value, before;
        if (param->eased)
            continue;
        cs_rig_get(rig, param, &value);
        if (beneath)
            cs_rig_get(beneath, param, &before);
        if (!beneath || !cs_value_equal(param, &value, &before))
            cs_record_set(record, param->id, &value);
    }
}

static const cs_blend *blend_of(const cs_camera *camera, cs_param_id id) {
    const cs_param *param = cs_param_by_id(id);
    for (size_t i = 0; param->eased && i < (param->type == CS_TYPE_VECTOR ? 3U : 1U); i++)
        if (camera->curves[slot_of(id) + i].blend.length_us)
            return &camera->curves[slot_of(id) + i].blend;
    return NULL;
}

static void settle(cs_curve *curve) {
    *curve = (cs_curve){.from = curve->to, .to = curve->to};
}

/* Leaves only the blends and layers that matter from now on, and moves each phase into its place.
 * A rate's blend matters as long as its phase counts from before the blend's end. */
static void simplify(restatement *s, cs_camera *camera) {
    for (size_t slot = 0; slot < CS_SLOT_COUNT; slot++)
        if (slot != CS_SLOT(spin) && slot != CS_SLOT(rail_speed) &&
            !still_runs(s, &camera->curves[slot].blend))
            settle(&camera->curves[slot]);
    for (const drift *d = drifts; d < drifts + DRIFT_COUNT; d++) {
        cs_curve *place = &camera->curves[slot_of(d->place)],
                 *rate = &camera->curves[slot_of(d->rate)];
        place->from += phase_of(camera, d)->steps;
        place->to += phase_of(camera, d)->steps;
        if (!running(&rate->blend, phase_of(camera, d)->stamp_us))
            settle(rate);
    }
    uint32_t first = camera->layer_count - 1;
    while (first > 0 && still_runs(s, &camera->layers[first].blend))
        first--;
    camera->layer_count -= first;
    memmove(camera->layers, camera->layers + first, camera->layer_count * sizeof(cs_layer));
}

/* Rates start at 0 here: each is set going at its own time. */
static void add_base(restatement *s, const cs_camera *camera) {
    cs_record *record = begin(s, CS_SET, camera->name);
    set_rig(record, &camera->layers[0].rig, NULL);
    for (int id = 1; id < CS_PARAM_END; id++)
        if (cs_param_by_id(id)->eased)
            set_curve(record, camera, id, false);
    for (const drift *d = drifts; d < drifts + DRIFT_COUNT; d++)
        record->values[d->rate].steps[0] = 0;
    add_cut(s, BASE);
}

/* If the place was set after its rate began to blend, it is set again, which clears the phase. */
static void add_drift(restatement *s, cs_camera *camera, const drift *d) {
    const cs_curve *rate = &camera->curves[slot_of(d->rate)];
    int64_t stamp_us = phase_of(camera, d)->stamp_us;
    int64_t start_us = rate->blend.length_us ? rate->blend.start_us : stamp_us;
    if (rate->from) {
        set_curve(begin(s, CS_SET, camera->name), camera, d->rate, false);
        add_cut(s, start_us);
    }
    if (start_us < stamp_us) {
        set_curve(begin(s, CS_SET, camera->name), camera, d->place, false);
        add_cut(s, stamp_us);
    }
}

static bool same_blend(const cs_blend *a, const cs_blend *b) {
    return b && a->start_us == b->start_us && a->length_us == b->length_us && a->ease == b->ease;
}

static void add_blends(restatement *s, const cs_camera *camera) {
    uint64_t done = 0;
    for (int id = 1; id < CS_PARAM_END; id++) {
        const cs_blend *blend = blend_of(camera, id);
        if (!blend || done & CS_BIT(id))
            continue;
        cs_record *record = begin(s, CS_SET, camera->name);
        for (int other = id; other < CS_PARAM_END; other++)
            if (same_blend(blend, blend_of(camera, other)))
                set_curve(record, camera, other, true);
        done |= record->mask;
        add(s, *blend);
    }
}

static void add_camera(restatement *s, const cs_camera *original) {
    cs_camera camera = *original;
    simplify(s, &camera);
    add_base(s, &camera);
    for (const drift *d = drifts; d < drifts + DRIFT_COUNT; d++)
        add_drift(s, &camera, d);
    add_blends(s, &camera);
    for (const cs_layer *layer = camera.layers + 1; layer < camera.layers + camera.layer_count;
         layer++) {
        set_rig(begin(s, CS_SET, camera.name), &layer->rig, &layer[-1].rig);
        add(s, layer->blend);
    }
}

static void add_takes(restatement *s, const cs_room *room) {
    uint32_t first = room->take_count ? room->take_count - 1 : 0;
    while (first > 0 && still_runs(s, &room->takes[first].blend))
        first--;
    for (uint32_t i = first; i < room->take_count; i++) {
        begin(s, CS_TAKE, room->takes[i].camera);
        add(s, i == first ? (cs_blend){.start_us = BASE} : room->takes[i].blend);
    }
}

static void add_match(restatement *s, const cs_room *room) {
    const cs_rewind *rewind = &room->rewind;
    if (room->level[0]) {
        begin(s, CS_LEVEL, room->level);
        add_cut(s, BASE);
    }
    for (const cs_tie *tie = room->ties.at; tie < room->ties.at + room->ties.count; tie++) {
        begin(s, CS_CLOCK, "")->game_us = tie->game_us;
        s->record.rate = tie->rate;
        add_cut(s, tie->room_us);
    }
    if (rewind->end_us > s->now_us) {
        begin(s, CS_REWIND, "")->game_us = rewind->from_us;
        s->record.rate = rewind->speed;
        s->record.length_us = rewind->length_us;
        add_cut(s, rewind->start_us);
    }
}

static void add_room(restatement *s, const cs_room *room) {
    for (size_t i = 0; i < room->camera_count; i++)
        add_camera(s, room->cameras[i]);
    add_takes(s, room);
    add_match(s, room);
    for (size_t i = 0; i < room->rail_count; i++) {
        begin(s, CS_POINTS, room->rails[i]->name)->points = room->rails[i]->points;
        add_cut(s, BASE);
    }
    for (size_t i = 0; i < room->roster_count; i++) {
        begin(s, CS_ROSTER, room->roster[i].name)->id = room->roster[i].id;
        add_cut(s, BASE);
    }
}

static int by_time(const void *left, const void *right) {
    const entry *a = left, *b = right;
    if (a->time_us != b->time_us)
        return a->time_us < b->time_us ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static void write_in_order(restatement *s, uint64_t rev, cs_buffer *out) {
    entry *entries = (entry *)(void *)s->entries.data;
    size_t count = s->entries.size / sizeof *entries;
    int64_t base_us = s->settled_us;
    if (count)
        qsort(entries, count, sizeof *entries, by_time);
    for (size_t i = 0; i < count; i++)
        if (entries[i].time_us != BASE && entries[i].time_us < base_us)
            base_us = entries[i].time_us;
    for (size_t i = 0; i < count; i++) {
        uint8_t buffer[CS_RECORD_MAX];
        cs_buffer encoded = cs_buffer_on(buffer, sizeof buffer);
        cs_reader reader = cs_reader_on(cs_written(&s->pool));
        cs_read_raw(&reader, entries[i].offset);
        cs_record_decode(cs_read_blob(&reader), &s->record, NULL);
        s->record.rev = rev;
        s->record.time_us = entries[i].time_us == BASE ? base_us : entries[i].time_us;
        s->record.commit_us = s->record.time_us;
        cs_record_encode(&s->record, &encoded);
        cs_write_blob(out, cs_written(&encoded));
    }
}

/* Returns a time that none of the records is after. */
static int64_t restate(const cs_room *room, int64_t now_us, cs_buffer *out) {
    if (room->queue_first < room->queue_end && room->queue[room->queue_first].time_us < now_us)
        now_us = room->queue[room->queue_first].time_us;
    restatement s = {.now_us = now_us > room->time_us ? now_us : room->time_us,
                     .settled_us = room->time_us};
    add_room(&s, room);
    if (s.pool.failed || s.entries.failed)
        out->failed = true;
    else
        write_in_order(&s, room->rev, out);
    cs_buffer_free(&s.pool);
    cs_buffer_free(&s.entries);
    return s.settled_us;
}

void cs_restate(const cs_room *room, int64_t now_us, cs_buffer *out) {
    restate(room, now_us, out);
}

void cs_json_print_snapshot(const cs_room *room, int64_t now_us, int32_t axes, cs_buffer *out) {
    cs_buffer records = {0};
    cs_record record;
    int64_t last_us = restate(room, now_us, &records);
    out->failed |= records.failed;
    for (cs_reader reader = cs_reader_on(cs_written(&records)); cs_read_more(&reader);)
        if (!cs_record_decode(cs_read_blob(&reader), &record, NULL))
            cs_json_print_cue(&record, true, axes, out);
    cs_buffer_free(&records);
    for (size_t i = room->queue_first; i < room->queue_end; i++) {
        if (cs_record_decode((cs_bytes){room->queue[i].data, room->queue[i].size}, &record, NULL))
            continue;
        record.commit_us = record.commit_us > last_us ? record.commit_us : last_us;
        cs_json_print_cue(&record, false, axes, out);
    }
}

int cs_json_print_frame(const cs_frame *frame, int32_t axes, cs_buffer *out, cs_error *error) {
    cs_record record;
    cs_room room = {0};
    bool is_record = frame->kind == CS_FRAME_RECORD;
    int status = is_record ? cs_record_decode(frame->body, &record, error)
                           : cs_snapshot_decode(frame->body, &room, error);
    if (!status && is_record)
        cs_json_print_cue(&record, false, axes, out);
    else if (!status)
        cs_json_print_snapshot(&room, room.commit_us, axes, out);
    cs_room_free(&room);
    return status;
}

/* The rest of a linear or an `out` blend is one of the same kind. */
static void rebase_blend(cs_blend *blend, int64_t now_us) {
    if (!running(blend, now_us))
        return;
    bool well_under_way = now_us - blend->start_us > blend->length_us / 4;
    cs_ease ease = blend->ease;
    if (well_under_way && ease == CS_EASE_SMOOTH)
        ease = CS_EASE_OUT;
    if (well_under_way && ease == CS_EASE_IN)
        ease = CS_EASE_LINEAR;
    *blend = (cs_blend){now_us, end_of(blend) - now_us, ease};
}

static void rebase_camera(cs_camera *camera, int64_t now_us) {
    cs_shot shot;
    cs_camera_shot(camera, (double)now_us, &shot);
    for (cs_curve *curve = camera->curves; curve < camera->curves + CS_SLOT_COUNT; curve++) {
        double rest = 1 - cs_blend_weight(&curve->blend, (double)now_us);
        size_t slot = (size_t)(curve - camera->curves);
        curve->from = cs_slot_zero_is_off(slot)
                          ? llround(shot.slots[slot] * cs_param_of_slot(slot)->steps)
                          : curve->to + llround((double)(curve->from - curve->to) * rest);
        rebase_blend(&curve->blend, now_us);
    }
    for (const drift *d = drifts; d < drifts + DRIFT_COUNT; d++) {
        size_t slot = slot_of(d->place);
        int64_t added =
            llround(shot.slots[slot] * cs_param_by_id(d->place)->steps) - camera->curves[slot].from;
        *phase_of(camera, d) = (cs_phase){d->place == CS_YAW ? cs_wrap_mdeg(added) : added, now_us};
    }
    for (uint32_t i = 1; i < camera->layer_count; i++)
        rebase_blend(&camera->layers[i].blend, now_us);
}

static void rebase_match(cs_room *room, int64_t now_us) {
    cs_rewind *rewind = &room->rewind;
    int64_t game_us;
    if (cs_ties_game_time(&room->ties, now_us, &game_us))
        room->ties = (cs_ties){1, {{now_us, game_us, room->ties.at[room->ties.count - 1].rate}}};
    if (!cs_rewind_shown(rewind, now_us, &game_us))
        return;
    int64_t played_us = rewind->speed ? game_us - rewind->from_us : now_us - rewind->start_us;
    if (rewind->length_us) /* which must not come to 0, since that is no limit */
        rewind->length_us = rewind->length_us > played_us ? rewind->length_us - played_us : 1;
    rewind->start_us = now_us;
    rewind->from_us = game_us;
}

void cs_restate_rebase(cs_room *room, int64_t now_us) {
    for (uint32_t i = 0; i < room->camera_count; i++)
        rebase_camera(room->cameras[i], now_us);
    for (uint32_t i = 1; i < room->take_count; i++)
        rebase_blend(&room->takes[i].blend, now_us);
    rebase_match(room, now_us);
    room->time_us = now_us;
}
