#include "client/net/level_transfer.h"

#include "proto/mesh.h"

#include <string.h>

#define ANSWER_TIMEOUT_US (20 * CS_SECOND)

void cs_mesh_transfer_free(cs_mesh_transfer *transfer) {
    cs_buffer_free(&transfer->mesh);
    *transfer = (cs_mesh_transfer){.id = transfer->id};
}

static void begin(cs_mesh_transfer *transfer, const char *hash) {
    cs_mesh_transfer_free(transfer);
    transfer->state = CS_MESH_MOVING;
    cs_name_copy(transfer->hash, hash);
}

static void give_up(cs_mesh_transfer *transfer) {
    cs_buffer_free(&transfer->mesh);
    transfer->state = CS_MESH_FAILED;
}

void cs_mesh_send(cs_mesh_transfer *transfer, cs_buffer *mesh, const char *hash) {
    begin(transfer, hash);
    transfer->mesh = *mesh;
    *mesh = (cs_buffer){0};
}

bool cs_mesh_send_next(cs_mesh_transfer *transfer, int64_t now_us, cs_message *put) {
    if (transfer->state != CS_MESH_MOVING)
        return false;
    if (!transfer->begun) {
        transfer->begun = true;
        transfer->id++;
        transfer->sent = transfer->stored = 0;
        transfer->heard_us = now_us;
    }
    if (now_us - transfer->heard_us > ANSWER_TIMEOUT_US) {
        cs_error_set(&transfer->failure, CS_E_VERSION,
                     "the daemon does not answer: it may be too old to store a level");
        give_up(transfer);
        return false;
    }
    size_t size = transfer->mesh.size - transfer->sent;
    size = size < CS_LEVEL_PART_MAX ? size : CS_LEVEL_PART_MAX;
    if (!size || transfer->sent + size - transfer->stored > CS_LEVEL_WINDOW)
        return false;
    *put = (cs_message){.type = CS_LEVEL_PUT,
                        .seq = transfer->id,
                        .count = transfer->mesh.size,
                        .offset = transfer->sent,
                        .body = {transfer->mesh.data + transfer->sent, size}};
    cs_name_copy(put->subject, transfer->hash);
    transfer->sent += size;
    return true;
}

void cs_mesh_send_answered(cs_mesh_transfer *transfer, const cs_message *stored, int64_t now_us) {
    if (transfer->state != CS_MESH_MOVING || !transfer->begun || stored->seq != transfer->id)
        return;
    transfer->heard_us = now_us;
    if (stored->code) {
        cs_message_get_error(stored, &transfer->failure);
        give_up(transfer);
    } else if (stored->subject[0]) {
        cs_buffer_free(&transfer->mesh);
        transfer->state = CS_MESH_DONE;
    } else if (stored->offset <= transfer->sent) {
        transfer->stored = (size_t)stored->offset;
    }
}

void cs_mesh_fetch(cs_mesh_transfer *transfer, const char *hash) {
    begin(transfer, hash);
}

bool cs_mesh_fetch_next(cs_mesh_transfer *transfer, cs_message *get) {
    if (transfer->state != CS_MESH_MOVING || transfer->begun)
        return false;
    transfer->begun = true;
    cs_buffer_clear(&transfer->mesh);
    *get = (cs_message){.type = CS_LEVEL_GET};
    cs_name_copy(get->subject, transfer->hash);
    return true;
}

void cs_mesh_fetch_answered(cs_mesh_transfer *transfer, const cs_message *part) {
    cs_buffer *mesh = &transfer->mesh;
    if (transfer->state != CS_MESH_MOVING || strcmp(part->subject, transfer->hash) != 0)
        return;
    if (part->code) {
        cs_message_get_error(part, &transfer->failure);
        give_up(transfer);
        return;
    }
    if (part->offset != mesh->size) /* left over from an earlier request for the same level */
        return;
    if (part->count <= CS_MESH_MAX)
        cs_write_raw(mesh, part->body.data, part->body.size);
    if (part->count > CS_MESH_MAX || mesh->failed) {
        cs_error_set(&transfer->failure, CS_E_MEMORY, "the room's level is too large to hold");
        give_up(transfer);
    } else if (mesh->size >= part->count) {
        transfer->state = CS_MESH_DONE;
    }
}
