#include "client/frame/roster.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void cs_roster_goal_free(cs_roster_goal *goal) {
    free(goal->wanted);
    cs_room_free(&goal->asked);
}

static bool is_wanted(const cs_roster_entry *wanted, uint32_t count, uint64_t id) {
    for (uint32_t i = 0; i < count; i++)
        if (wanted[i].id == id)
            return true;
    return false;
}

static bool is_unchanged(const cs_roster_goal *goal, const uint64_t *ids, const char *const *names,
                         uint32_t count) {
    if (!goal->given || count != goal->count)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (ids[i] != goal->wanted[i].id || !names[i] ||
            strcmp(names[i], goal->wanted[i].name) != 0)
            return false;
    return true;
}

static int fill(cs_roster_entry *wanted, const uint64_t *ids, const char *const *names,
                uint32_t count, cs_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        if (is_wanted(wanted, i, ids[i]))
            return cs_fail(error, CS_E_INVALID, "player %" PRIu64 " is given twice", ids[i]);
        if (cs_name_set(wanted[i].name, names[i], "player", error))
            return cs_fail(error, CS_E_INVALID, "player %" PRIu64 ": %s", ids[i], error->text);
        wanted[i].id = ids[i];
    }
    return CS_OK;
}

int cs_roster_goal_set(cs_roster_goal *goal, const uint64_t *ids, const char *const *names,
                       uint32_t count, cs_error *error) {
    if (count > CS_ROSTER_MAX)
        return cs_fail(error, CS_E_LIMIT, "a roster has at most %d players", CS_ROSTER_MAX);
    if (is_unchanged(goal, ids, names, count))
        return CS_OK;
    cs_roster_entry *wanted = calloc(count + 1, sizeof *wanted);
    int result = wanted ? fill(wanted, ids, names, count, error) : cs_fail_memory(error);
    free(result ? wanted : goal->wanted);
    if (result)
        return result;
    goal->wanted = wanted;
    goal->count = count;
    goal->given = goal->differs = true;
    goal->kept = goal->named = 0;
    return CS_OK;
}

int cs_roster_goal_note(cs_roster_goal *goal, const cs_record *request) {
    return cs_room_apply(&goal->asked, request);
}

static cs_record *naming(cs_record *request, uint64_t id, const char *name) {
    cs_record_begin(request, CS_ROSTER, name)->id = id;
    return request;
}

int cs_roster_goal_rebase(cs_roster_goal *goal, const cs_room *room) {
    cs_record record;
    int result = CS_OK;
    cs_room_free(&goal->asked);
    goal->differs = goal->given;
    goal->kept = goal->named = 0;
    for (uint32_t i = 0; !result && i < room->roster_count; i++)
        result =
            cs_roster_goal_note(goal, naming(&record, room->roster[i].id, room->roster[i].name));
    for (size_t i = room->queue_first; !result && i < room->queue_end; i++) {
        const cs_waiting *waiting = &room->queue[i];
        if (waiting->kind == CS_ROSTER &&
            !cs_record_decode((cs_bytes){waiting->data, waiting->size}, &record, NULL))
            result = cs_roster_goal_note(goal, &record);
    }
    goal->based = !result;
    return result;
}

/* Departures go first, so that a full roster has room for the newcomers. */
bool cs_roster_goal_next(cs_roster_goal *goal, cs_record *request) {
    const cs_room *asked = &goal->asked;
    for (; goal->differs && goal->kept < asked->roster_count; goal->kept++)
        if (!is_wanted(goal->wanted, goal->count, asked->roster[goal->kept].id))
            return naming(request, asked->roster[goal->kept].id, "");
    for (; goal->differs && goal->named < goal->count; goal->named++) {
        const cs_roster_entry *entry = &goal->wanted[goal->named];
        uint32_t at = cs_room_roster_index(asked, entry->id);
        if (at == asked->roster_count || strcmp(asked->roster[at].name, entry->name) != 0)
            return naming(request, entry->id, entry->name);
    }
    goal->differs = false;
    goal->kept = goal->named = 0;
    return false;
}
