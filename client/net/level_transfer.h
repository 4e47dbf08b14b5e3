/* A level's way to the daemon and back, in parts, on the reliable lane.
 *
 * Each transfer starts again on a new connection. The sender keeps a window of bytes unanswered, so
 * that a large level does not fill the connection ahead of everything else.
 */
#ifndef CS_NET_LEVEL_TRANSFER_H
#define CS_NET_LEVEL_TRANSFER_H

#include "proto/message.h"

/* Zeroed, it is idle. */
typedef struct cs_mesh_transfer {
    enum { CS_MESH_IDLE, CS_MESH_MOVING, CS_MESH_DONE, CS_MESH_FAILED } state;
    char hash[CS_NAME_SIZE];
    cs_buffer mesh;
    cs_error failure;
    bool begun;  /* on this connection */
    uint64_t id; /* sending: tells this upload's answers from an earlier one's */
    size_t sent, stored;
    int64_t heard_us; /* sending: when the daemon last answered */
} cs_mesh_transfer;

void cs_mesh_transfer_free(cs_mesh_transfer *transfer);

/* Takes `mesh`, and leaves it zeroed. */
void cs_mesh_send(cs_mesh_transfer *transfer, cs_buffer *mesh, const char *hash);
/* The next message that is due, if any. */
bool cs_mesh_send_next(cs_mesh_transfer *transfer, int64_t now_us, cs_message *put);
void cs_mesh_send_answered(cs_mesh_transfer *transfer, const cs_message *stored, int64_t now_us);

void cs_mesh_fetch(cs_mesh_transfer *transfer, const char *hash);
bool cs_mesh_fetch_next(cs_mesh_transfer *transfer, cs_message *get);
void cs_mesh_fetch_answered(cs_mesh_transfer *transfer, const cs_message *part);

#endif
