/* Public structs that grow.
 *
 * A game passes the struct of the header that it was built with, which may be shorter or longer
 * than the library's. So a public function never uses such a struct in place. It reads the game's
 * into one of its own, in which the fields that the game lacks are zero, or fills one of its own
 * and writes out as much as the game has room for. Zero must therefore be each new field's default.
 */
#ifndef CS_SIZED_H
#define CS_SIZED_H

#include "camsync_direct.h"
#include "camsync_host.h"
#include "proto/error.h"

#include <stddef.h>

/* The least `size` that each struct may have. */
enum {
#define CS_SIZED(type, last) CS_LEAST_##type = offsetof(type, last) + sizeof(((type *)0)->last),
#include "client/api/sized.def"
#undef CS_SIZED
};

/* Each of these gives CS_OK, or CS_E_INVALID for NULL or a size that no release had. */
#define CS_SIZED_CHECK(type, theirs, error) cs_sized_check(theirs, CS_LEAST_##type, #type, error)
#define CS_SIZED_READ(type, ours, theirs, error)                                                   \
    (CS_SIZED_CHECK(type, theirs, error) ? CS_E_INVALID : cs_sized_read(ours, sizeof(type), theirs))
/* Check `theirs` first. Its `size` is left as it is. */
#define CS_SIZED_WRITE(theirs, ours) cs_sized_write(theirs, ours, sizeof *(ours))

int cs_sized_check(const void *theirs, size_t least, const char *type, cs_error *error);
int cs_sized_read(void *ours, size_t size, const void *theirs);
int cs_sized_write(void *theirs, const void *ours, size_t size);

#endif
