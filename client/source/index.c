#include "client/source/index.h"

#include <math.h>
#include <string.h>

/* Where ties overlap or leave a gap, a room time may miss the game time sought by this much. */
static const double MISS_US = 250e3;

typedef struct indexed_tie {
    cs_index_stamp stamp;
    cs_tie tie;
} indexed_tie;

/* Arrays of entries of `size` bytes -------------------------------------------------------------*/

static const cs_index_stamp *stamp_at(const cs_buffer *array, size_t offset) {
    return (const cs_index_stamp *)(const void *)(array->data + offset);
}

static void erase(cs_buffer *array, size_t offset, size_t size) {
    array->size -= size;
    memmove(array->data + offset, array->data + offset + size, array->size - offset);
}

static int insert(cs_buffer *array, const cs_index_stamp *entry, size_t size) {
    if (array->size == CS_INDEX_MAX * size)
        erase(array, 0, CS_INDEX_MAX / 4 * size);
    size_t end = array->size, offset = end;
    if (!cs_write_space(array, size)) {
        array->failed = false;
        return CS_E_MEMORY;
    }
    while (offset && stamp_at(array, offset - size)->time_us > entry->time_us)
        offset -= size;
    memmove(array->data + offset + size, array->data + offset, end - offset);
    memcpy(array->data + offset, entry, size);
    return CS_OK;
}

static void cancel(cs_buffer *array, const cs_record *record, size_t size) {
    for (size_t end = array->size; end && stamp_at(array, end - size)->time_us > record->commit_us;
         end -= size)
        if (stamp_at(array, end - size)->rev == record->id)
            erase(array, end - size, size);
}

void cs_index_free(cs_index *index) {
    cs_buffer_free(&index->ties);
    cs_buffer_free(&index->marks);
}

int cs_index_add(cs_index *index, const cs_record *record) {
    cs_index_stamp stamp = {record->time_us, record->rev};
    if (record->kind == CS_CLOCK) {
        indexed_tie entry = {stamp, cs_tie_of(record)};
        return insert(&index->ties, &entry.stamp, sizeof entry);
    }
    if (record->kind == CS_MARK) {
        cs_index_mark entry = {.stamp = stamp, .players = record->players};
        cs_name_copy(entry.name, record->name);
        return insert(&index->marks, &entry.stamp, sizeof entry);
    }
    if (record->kind == CS_CANCEL) {
        cancel(&index->ties, record, sizeof(indexed_tie));
        cancel(&index->marks, record, sizeof(cs_index_mark));
    }
    return CS_OK;
}

int cs_index_replace(cs_index *index, const cs_room *snapshot) {
    int result = CS_OK;
    index->ties.size = index->marks.size = 0;
    for (uint32_t i = 0; !result && i < snapshot->ties.count; i++) {
        indexed_tie entry = {{snapshot->ties.at[i].room_us, 0}, snapshot->ties.at[i]};
        result = insert(&index->ties, &entry.stamp, sizeof entry);
    }
    for (uint32_t i = 0; !result && i < snapshot->mark_count; i++) {
        cs_index_mark entry = {0};
        cs_name_copy(entry.name, snapshot->marks[i].name);
        cs_ties_room_time(&snapshot->ties, snapshot->marks[i].game_us, snapshot->time_us,
                          &entry.stamp.time_us);
        if (entry.stamp.time_us >= 0 && entry.stamp.time_us <= snapshot->time_us + CS_SECOND)
            result = insert(&index->marks, &entry.stamp, sizeof entry);
    }
    for (size_t i = snapshot->queue_first; !result && i < snapshot->queue_end; i++) {
        const cs_waiting *waiting = &snapshot->queue[i];
        cs_record record;
        if ((waiting->kind == CS_CLOCK || waiting->kind == CS_MARK) &&
            !cs_record_decode((cs_bytes){waiting->data, waiting->size}, &record, NULL))
            result = cs_index_add(index, &record);
    }
    return result;
}

const cs_index_mark *cs_index_mark_at(const cs_index *index, size_t at) {
    if (at >= index->marks.size / sizeof(cs_index_mark))
        return NULL;
    return (const cs_index_mark *)stamp_at(&index->marks, at * sizeof(cs_index_mark));
}

/* Between the two clocks ------------------------------------------------------------------------*/

static size_t tie_count(const cs_index *index) {
    return index->ties.size / sizeof(indexed_tie);
}

static const cs_tie *tie_at(const cs_index *index, size_t at) {
    return &((const indexed_tie *)stamp_at(&index->ties, at * sizeof(indexed_tie)))->tie;
}

static size_t ties_begun(const cs_index *index, double room_us) {
    size_t low = 0, high = tie_count(index);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if ((double)tie_at(index, middle)->room_us <= room_us)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static double game_under(const cs_tie *tie, double room_us) {
    return (double)tie->game_us +
           (room_us - (double)tie->room_us) * ((double)tie->rate / CS_RATE_ONE);
}

bool cs_index_game_time(const cs_index *index, double room_us, double *game_us, double *rate) {
    size_t begun = ties_begun(index, room_us + 0.5);
    const cs_tie *tie = begun ? tie_at(index, begun - 1) : NULL;
    *game_us = tie ? game_under(tie, room_us) : room_us;
    if (rate)
        *rate = tie ? (double)tie->rate / CS_RATE_ONE : 1;
    return tie;
}

typedef struct match {
    double room_us, miss_us;
} match;

/* Searches as many ties as a room holds, from `first` on, and checks the answer against them all.
 */
static match search_from(const cs_index *index, size_t first, double game_us, double hint_us) {
    cs_ties ties;
    int64_t room_us;
    ties.count = 0;
    for (size_t i = first; i < tie_count(index) && i < first + CS_TIES_MAX; i++)
        cs_ties_add(&ties, *tie_at(index, i));
    cs_ties_room_time(&ties, llround(game_us), llround(hint_us), &room_us);
    size_t begun = ties_begun(index, (double)room_us);
    if ((first && begun <= first) || begun > first + CS_TIES_MAX)
        return (match){(double)room_us, INFINITY};
    double found_us = game_under(tie_at(index, begun ? begun - 1 : 0), (double)room_us);
    return (match){(double)room_us, fmax(fabs(found_us - game_us), MISS_US)};
}

bool cs_index_room_time(const cs_index *index, double game_us, double hint_us, double *room_us) {
    const size_t half = CS_TIES_MAX / 2;
    if (!tie_count(index) || !(fabs(game_us) <= (double)CS_TIME_MAX))
        return false;
    size_t near = ties_begun(index, hint_us);
    match best = search_from(index, near > half ? near - half : 0, game_us, hint_us);
    bool far = best.miss_us > MISS_US && tie_count(index) > half;
    for (size_t first = 0; far && first < tie_count(index); first += half) {
        match other = search_from(index, first, game_us, hint_us);
        if (other.miss_us < best.miss_us ||
            (other.miss_us == best.miss_us &&
             fabs(other.room_us - hint_us) < fabs(best.room_us - hint_us)))
            best = other;
    }
    *room_us = best.room_us;
    return true;
}
