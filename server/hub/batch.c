#include "server/hub/batch.h"

static bool batch_serves(const cs_batch *batch, cs_place from, uint64_t log_size,
                         int64_t limit_us) {
    return batch->log_size == log_size && batch->from.offset == from.offset &&
           batch->from.rev == from.rev && batch->last_commit_us <= limit_us &&
           (batch->full || batch->next_commit_us > limit_us);
}

int cs_batch_read(cs_batch *batch, cs_journal *journal, cs_place from, int64_t limit_us,
                  cs_error *error) {
    if (batch_serves(batch, from, journal->size, limit_us))
        return CS_OK;
    cs_buffer_clear(&batch->body);
    *batch = (cs_batch){.from = from, .to = from, .next_commit_us = CS_NEVER, .body = batch->body};
    cs_frame frame;
    int result;
    for (uint64_t next = from.offset; (result = cs_journal_read(journal, &next, &frame, error)) > 0;
         batch->to.offset = next) {
        if (frame.rev <= batch->to.rev)
            continue;
        bool allowed = frame.commit_us <= limit_us;
        batch->gap = allowed && (frame.kind != CS_FRAME_RECORD || frame.rev != batch->to.rev + 1);
        batch->full = batch->body.size && batch->body.size + frame.body.size > CS_BODY_GOAL;
        if (!allowed || batch->gap || batch->full) {
            batch->next_commit_us = frame.commit_us;
            break;
        }
        if (!batch->body.size)
            batch->first_commit_us = frame.commit_us;
        batch->last_commit_us = frame.commit_us;
        batch->to.rev = frame.rev;
        cs_write_blob(&batch->body, frame.body);
    }
    if (result == 0)
        batch->to.offset = journal->size;
    if (result < 0 || batch->body.failed)
        return result < 0 ? result : cs_fail_memory(error);
    batch->log_size = journal->size;
    return CS_OK;
}
