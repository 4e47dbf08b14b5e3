/* Accepts connections, and holds each until the head of its request has come.
 *
 * libwebsockets decodes a path and then resolves the dots and slashes in it, which would turn the
 * room "a/../b" into the room "b", and "a+b" into "a b". So the head is handed on with its path
 * encoded once more, and a connection carries one request.
 */
#ifndef CS_DOOR_H
#define CS_DOOR_H

#include "proto/bytes.h"
#include "server/address.h"

#include <uv.h>

enum { CS_HEAD_MAX = 16 << 10, CS_REQUEST_SECONDS = 10 };

typedef struct cs_door cs_door;

/* Takes over `fd`, from which `head` has been read, but for its last byte. It is empty if it was
 * over CS_HEAD_MAX. */
typedef void cs_door_handler(void *context, int fd, cs_bytes head);

/* Fills in a port of 0. */
int cs_door_open(uv_loop_t *loop, cs_address *address, cs_door_handler *handle, void *context,
                 cs_door **door, cs_error *error);
/* The loop frees it. */
void cs_door_close(cs_door *self);

#endif
