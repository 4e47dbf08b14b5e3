/* The NAME=VALUE pairs after the ? of a request's path. */
#ifndef CS_QUERY_H
#define CS_QUERY_H

#include "proto/text.h"

/* Decodes the value of `key`, in which + is a space. Returns 1, 0 if the key is absent, or an
 * error if the value is not a name: 1 to 63 bytes of printable UTF-8. */
int cs_query_text(const char *query, const char *key, char value[CS_NAME_SIZE], cs_error *error);
/* Leaves `*number` as it is if the key is absent. */
int cs_query_number(const char *query, const char *key, double *number, cs_error *error);
/* Refuses a key that is not among `keys`, which end with NULL. */
int cs_query_check(const char *query, const char *const *keys, cs_error *error);

#endif
