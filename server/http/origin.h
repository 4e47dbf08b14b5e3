/* Keeps other sites' pages out: those that ask across origins, and those that have pointed their
 * own name at this machine (DNS rebinding). */
#ifndef CS_ORIGIN_H
#define CS_ORIGIN_H

#include "proto/error.h"

/* `host` and `origin` are the request's headers, or empty. `allowed` is --http-host, or NULL. */
int cs_origin_check(const char *host, const char *origin, const char *allowed, cs_error *error);

#endif
