/* A room's log, as far as a grant may see it. It stays readable through a reset, and after the room
 * or the hub has gone. */
#ifndef CS_ARCHIVE_H
#define CS_ARCHIVE_H

#include "server/hub/hub.h"

typedef struct cs_archive cs_archive;

/* Ends at the last record committed by now, less the grant's delay. */
int cs_archive_open(cs_hub *hub, const cs_grant *grant, const char *room, cs_archive **archive,
                    cs_error *error);
/* Takes NULL. */
void cs_archive_close(cs_archive *archive);

const char *cs_archive_room(const cs_archive *archive);
uint64_t cs_archive_size(const cs_archive *archive);
int cs_archive_read(cs_archive *archive, uint64_t offset, void *buffer, size_t size,
                    cs_error *error);
/* 1 and the next frame that has news, from the first on; 0 at the end; or an error. */
int cs_archive_next(cs_archive *archive, cs_frame *frame, cs_error *error);

#endif
