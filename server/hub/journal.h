/* One epoch of a room: its clock, its state, and the log that holds them.
 *
 * A record is written to the log before it is pushed into the room, so the state is always that of
 * the log. Opening replays the log from its last snapshot, and mends what a crash left. */
#ifndef CS_JOURNAL_H
#define CS_JOURNAL_H

#include "server/hub/writers.h"

/* It must stay where it was opened: its log points back to it. */
typedef struct cs_journal {
    const cs_hub_config *config;
    void *file;    /* NULL until the first change */
    cs_log log;    /* its header has the room's name and epoch, with or without a file */
    uint64_t size; /* offset just past the last frame */
    uint64_t snapshot_end, snapshot_size; /* of the last snapshot */
    int64_t zero_us;                      /* the monotonic clock at room time 0 */
    bool overrun;                         /* the log ends in a record that the room lacks */
    const char *lost;    /* what others have done to the file, which then takes no more; or NULL */
    bool ahead_of_clock; /* its last commit was later than the steady clock allows */
    bool damage_reported;
    uint64_t mended_rev; /* at which a snapshot was last added to get past damage */
    cs_room room;
    cs_writers writers;
} cs_journal;

/* A place in the log: the last revision before it, and its offset. */
typedef struct cs_place {
    uint64_t rev, offset;
} cs_place;

/* Reads the room's state from its log, if it has one, mending what a crash left. The last
 * `check_bytes` are read too, where a later snapshot would do. Close it even if this fails. */
int cs_journal_open(cs_journal *journal, const cs_hub_config *config, const char *room,
                    uint64_t check_bytes, cs_error *error);
/* Opens the empty epoch that follows `old`, whose log is archived and stays readable. */
int cs_journal_follow(cs_journal *journal, const cs_journal *old, cs_request_id request,
                      cs_error *error);
/* Opens an epoch that carries on with the room and the clock of `old`, whose log is lost. */
int cs_journal_rescue(cs_journal *journal, const cs_journal *old, cs_error *error);
/* Gives the room a log, if it has none yet. */
int cs_journal_make_file(cs_journal *journal, cs_error *error);
/* Asks the store, and sets `lost`. */
bool cs_journal_is_lost(cs_journal *journal);
void cs_journal_close(cs_journal *journal);

static inline int64_t cs_journal_time(const cs_journal *journal, int64_t now_us) {
    return now_us - journal->zero_us;
}

/* Writes and pushes an admitted record, or does neither. */
int cs_journal_append(cs_journal *journal, cs_record *record, cs_request_id request,
                      cs_error *error);

/* Reads the frame at `*offset` and moves that on; as cs_log_next otherwise. In place of damage it
 * gives the next sound snapshot, which it adds to the log if need be. */
int cs_journal_read(cs_journal *journal, uint64_t *offset, cs_frame *frame, cs_error *error);

/* Replaces `room` with the state at `play_us`, with some of the records committed by `limit_us`
 * in its queue. `offset` receives where the rest start. Within damage, it is the state before. */
int cs_journal_state(cs_journal *journal, int64_t play_us, int64_t limit_us, cs_room *room,
                     uint64_t *offset, cs_error *error);

/* Whether the log has `place->rev`, committed at that very time; if so, fills in the offset. */
bool cs_journal_locate(cs_journal *journal, int64_t commit_us, cs_place *place);

/* Answers a request that an earlier session, or an earlier run of the daemon, has dealt with. The
 * receipt is zero if that was before a reset, or many snapshots before the writer's last change. */
int cs_journal_answer_again(cs_journal *journal, const cs_writer_entry *known, uint64_t seq,
                            cs_receipt *receipt, cs_error *error);

#endif
