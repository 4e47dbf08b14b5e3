/* Accepts connections, and holds each until the head of its request has come.
 *
 * libwebsockets decodes a path and then resolves the dots and slashes in it, which would turn the
 * room "a/../b" into the room "b", and "a+b" into "a b". So the head is passed on with its path
 * and query encoded once more, and a connection carries one request.
 */
#ifndef CS_LISTENER_H
#define CS_LISTENER_H

#include "proto/bytes.h"
#include "server/address.h"

#include <uv.h>

enum { CS_HEAD_MAX = 16 << 10, CS_REQUEST_SECONDS = 10 };

typedef struct cs_listener cs_listener;

/* Takes over `fd`, from which `head` has been read, but for its last byte. `head` is empty if it
 * was over CS_HEAD_MAX. */
typedef void cs_head_handler(void *context, int fd, cs_bytes head);

/* Fills in a port of 0. */
int cs_listener_open(uv_loop_t *loop, cs_address *address, cs_head_handler *handle, void *context,
                     cs_listener **listener, cs_error *error);
/* The loop frees it. */
void cs_listener_close(cs_listener *self);

#endif
