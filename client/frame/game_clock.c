#include "client/frame/game_clock.h"

#include <math.h>

/* A step of game time that is further back or on than these is a jump. */
static const double STEP_BACK_MAX = 0.25, STEP_ON_MAX = 8;

bool cs_game_clock_goal(const cs_game_clock *clock, cs_room_source *source, double game_time,
                        double dt_us, double *room_us) {
    if (!clock->follows_tie || !source->ready)
        return false;
    double hint_us = source->playhead.playing ? source->playhead.us + dt_us
                                              : cs_source_now_us(source) - (double)source->delay_us;
    return cs_index_room_time(cs_source_index(source, INFINITY), game_time * CS_SECOND, hint_us,
                              room_us);
}

static bool bears_on_rewind(uint32_t kind) {
    return kind == CS_CLOCK || kind == CS_REWIND || kind == CS_LIVE;
}

static cs_rewind rewind_with_waiting(const cs_room *room, size_t first, int64_t room_us) {
    cs_room clocks = {.time_us = room->time_us, .ties = room->ties, .rewind = room->rewind};
    cs_record record;
    for (size_t i = first; i < room->queue_end && room->queue[i].time_us <= room_us; i++) {
        const cs_waiting *waiting = &room->queue[i];
        if (bears_on_rewind(waiting->kind) &&
            !cs_record_decode((cs_bytes){waiting->data, waiting->size}, &record, NULL))
            cs_room_apply(&clocks, &record);
    }
    return clocks.rewind;
}

cs_rewind cs_rewind_at(const cs_room *room, int64_t room_us) {
    for (size_t i = room->queue_first; i < room->queue_end && room->queue[i].time_us <= room_us;
         i++)
        if (bears_on_rewind(room->queue[i].kind))
            return rewind_with_waiting(room, i, room_us);
    return room->rewind;
}

int32_t cs_game_clock_update(cs_game_clock *clock, cs_room_source *source, const cs_room *room,
                             const cs_game_clock_step *step) {
    const cs_game_clock before = *clock;
    int64_t play_us = cs_playhead_us(&source->playhead), rewound_us = 0;
    double game_us;
    clock->tied = cs_index_game_time(cs_source_index(source, source->playhead.us),
                                     source->playhead.us, &game_us, NULL);
    clock->has_time = step->game_time || (step->from_room && source->ready);
    clock->exact = step->game_time ? step->played_by_tie : clock->has_time;
    clock->live = step->game_time ? *step->game_time : game_us / CS_SECOND;
    clock->shows_rewinds |= step->from_room;

    clock->rewind = cs_rewind_at(room, play_us);
    clock->rewind_on = source->ready && cs_rewind_shown(&clock->rewind, play_us, &rewound_us);
    clock->rewinding = clock->rewind_on && clock->shows_rewinds;
    clock->shown = clock->rewinding ? (double)rewound_us / CS_SECOND : clock->live;
    bool began = clock->rewind_on &&
                 (!before.rewind_on || clock->rewind.start_us != before.rewind.start_us ||
                  clock->rewind.from_us != before.rewind.from_us);

    double moved = clock->shown - before.shown;
    bool switched = clock->rewinding != before.rewinding || (began && clock->rewinding);
    clock->jumped = clock->has_time && before.has_time &&
                    (step->sought || moved < -STEP_BACK_MAX || moved > STEP_ON_MAX ||
                     (switched && (moved < 0 || moved > STEP_BACK_MAX)));
    return began                                   ? CAMSYNC_EVENT_REWIND
           : before.rewind_on && !clock->rewind_on ? CAMSYNC_EVENT_LIVE
                                                   : 0;
}

bool cs_game_clock_shown_at(const cs_game_clock *clock, const cs_room_source *source,
                            const cs_room *room, double room_us, double *shown) {
    cs_rewind rewind = cs_rewind_at(room, llround(room_us));
    int64_t rewound_us;
    double game_us;
    if (clock->shows_rewinds && cs_rewind_shown(&rewind, llround(room_us), &rewound_us)) {
        *shown = (double)rewound_us / CS_SECOND;
        return true;
    }
    cs_index_game_time(&source->index, room_us, &game_us, NULL);
    *shown = clock->exact ? game_us / CS_SECOND
                          : clock->live + (room_us - source->playhead.us) / CS_SECOND;
    return clock->exact;
}
