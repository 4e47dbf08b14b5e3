/* One session's upload and download of levels, each in parts on the reliable lane. An upload is
 * paced by the answers to its parts, and a download by the transport's backlog. */
#ifndef CS_HUB_LEVEL_TRANSFER_H
#define CS_HUB_LEVEL_TRANSFER_H

#include "server/hub/connection.h"
#include "server/hub/level_files.h"

/* Zeroed, it is idle. */
typedef struct cs_level_transfer {
    cs_level_upload *upload;
    uint64_t upload_seq, upload_size;
    cs_level_download *download;
    uint64_t download_offset;
} cs_level_transfer;

void cs_level_transfer_free(cs_level_transfer *self);
/* Takes a LEVEL_PUT or a LEVEL_GET. One that starts a transfer replaces any under way. */
void cs_level_transfer_receive(cs_level_transfer *self, cs_connection *connection,
                               const cs_grant *grant, const cs_message *message);
/* Sends what is due, and returns when to be called again. */
int64_t cs_level_transfer_serve(cs_level_transfer *self, cs_connection *connection);

#endif
