#include "proto/kinds.h"

#include <stddef.h>

enum { FIRST_UNSTORED = CS_RESET };

static const cs_kind_info table[] = {
#define CS_KIND(number, NAME, key, subject, parts, role, task, immediate)                          \
    [number] = {(key),                                                                             \
                (subject),                                                                         \
                (parts),                                                                           \
                CS_ROLE_##role,                                                                    \
                (task),                                                                            \
                (immediate),                                                                       \
                (number) < FIRST_UNSTORED},
#include "proto/kinds.def"
#undef CS_KIND
};

const cs_kind_info *cs_kind_by_id(uint64_t kind) {
    return kind < sizeof table / sizeof *table && table[kind].key ? &table[kind] : NULL;
}
