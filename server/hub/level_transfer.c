#include "server/hub/level_transfer.h"

#define POLL_US (5 * CS_MS)

static void end_upload(cs_level_transfer *self) {
    cs_level_upload_close(self->upload);
    self->upload = NULL;
}

static void end_download(cs_level_transfer *self) {
    cs_level_download_close(self->download);
    self->download = NULL;
}

void cs_level_transfer_free(cs_level_transfer *self) {
    end_upload(self);
    end_download(self);
}

static void send_failure(cs_connection *connection, cs_message *answer, const cs_error *error) {
    cs_context_count_refusal(connection->context, error->code);
    cs_context_report_fault(connection->context, NULL, error);
    cs_message_put_error(answer, error);
    cs_connection_send(connection, CS_LANE_RELIABLE, answer);
}

/* Gives the level's hash if it is stored already, and otherwise opens an upload. */
static int begin_upload(cs_level_transfer *self, const cs_context *context, const cs_grant *grant,
                        const cs_message *put, char hash[CS_NAME_SIZE], cs_error *error) {
    end_upload(self);
    self->upload_seq = put->seq;
    self->upload_size = put->count;
    int result = cs_context_check_publishes(context, grant, "level", error);
    if (result)
        return result;
    if (put->subject[0] && !cs_level_check_stored(&context->config.store, put->subject, NULL)) {
        cs_name_copy(hash, put->subject);
        return CS_OK;
    }
    return cs_level_upload_open(&context->config.store, put->count, &self->upload, error);
}

static int continue_upload(cs_level_transfer *self, const cs_message *put, char hash[CS_NAME_SIZE],
                           cs_error *error) {
    if (put->offset != cs_level_upload_offset(self->upload))
        return cs_fail(error, CS_E_INVALID, "a part of the level is out of order");
    int result = cs_level_upload_add(self->upload, put->body, error);
    if (result || cs_level_upload_offset(self->upload) < self->upload_size)
        return result;
    return cs_level_upload_finish(self->upload, hash, error);
}

static void take_put(cs_level_transfer *self, cs_connection *connection, const cs_grant *grant,
                     const cs_message *put) {
    char hash[CS_NAME_SIZE] = "";
    cs_message answer = {.type = CS_LEVEL_STORED, .seq = put->seq};
    cs_error error;
    int result = CS_OK;
    if (!put->offset)
        result = begin_upload(self, connection->context, grant, put, hash, &error);
    else if (!self->upload || put->seq != self->upload_seq)
        return; /* the rest of an upload that has had its last answer */
    if (!result && self->upload)
        result = continue_upload(self, put, hash, &error);
    if (result || hash[0])
        end_upload(self);
    if (result) {
        send_failure(connection, &answer, &error);
        return;
    }
    answer.offset = self->upload ? cs_level_upload_offset(self->upload) : self->upload_size;
    cs_name_copy(answer.subject, hash);
    cs_connection_send(connection, CS_LANE_RELIABLE, &answer);
}

static void take_get(cs_level_transfer *self, cs_connection *connection, const cs_grant *grant,
                     const cs_message *get) {
    const cs_context *context = connection->context;
    cs_message answer = {.type = CS_LEVEL_PART};
    cs_error error;
    end_download(self);
    self->download_offset = 0;
    cs_name_copy(answer.subject, get->subject);
    if (cs_context_check_reads_feed(context, grant, "level", &error) ||
        cs_level_download_open(&context->config.store, get->subject, &self->download, &error))
        send_failure(connection, &answer, &error);
}

void cs_level_transfer_receive(cs_level_transfer *self, cs_connection *connection,
                               const cs_grant *grant, const cs_message *message) {
    if (message->type == CS_LEVEL_PUT)
        take_put(self, connection, grant, message);
    else
        take_get(self, connection, grant, message);
}

static void send_part(cs_level_transfer *self, cs_connection *connection) {
    uint8_t bytes[CS_LEVEL_PART_MAX];
    cs_message part = {.type = CS_LEVEL_PART,
                       .count = cs_level_download_size(self->download),
                       .offset = self->download_offset};
    size_t size = (size_t)cs_earlier((int64_t)(part.count - part.offset), sizeof bytes);
    cs_error error;
    cs_name_copy(part.subject, cs_level_download_hash(self->download));
    int result = cs_level_download_read(self->download, part.offset, bytes, size, &error);
    if (result) {
        send_failure(connection, &part, &error);
    } else {
        part.body = (cs_bytes){bytes, size};
        cs_connection_send(connection, CS_LANE_RELIABLE, &part);
    }
    self->download_offset += size;
    if (result || self->download_offset == part.count)
        end_download(self);
}

int64_t cs_level_transfer_serve(cs_level_transfer *self, cs_connection *connection) {
    for (size_t sent = self->download ? cs_connection_backlog(connection) : 0;
         self->download && sent < CS_LEVEL_WINDOW; sent += CS_LEVEL_PART_MAX)
        send_part(self, connection);
    return self->download ? connection->context->now_us + POLL_US : CS_NEVER;
}
