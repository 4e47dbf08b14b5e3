#include "client/api/sized.h"

#include <string.h>

static size_t size_of(const void *sized) {
    return *(const uint32_t *)sized;
}

static size_t shared_size(const void *theirs, size_t size) {
    return size_of(theirs) < size ? size_of(theirs) : size;
}

int cs_sized_check(const void *theirs, size_t least, const char *type, cs_error *error) {
    if (!theirs)
        return cs_fail(error, CS_E_INVALID, "the %s is NULL", type);
    if (size_of(theirs) < least)
        return cs_fail(error, CS_E_INVALID, "%s.size must be set to sizeof(%s)", type, type);
    return CS_OK;
}

int cs_sized_read(void *ours, size_t size, const void *theirs) {
    size_t shared = shared_size(theirs, size);
    memcpy(ours, theirs, shared);
    memset((char *)ours + shared, 0, size - shared);
    *(uint32_t *)ours = (uint32_t)size;
    return CS_OK;
}

int cs_sized_write(void *theirs, const void *ours, size_t size) {
    const size_t skipped = sizeof(uint32_t);
    memcpy((char *)theirs + skipped, (const char *)ours + skipped,
           shared_size(theirs, size) - skipped);
    return CS_OK;
}
