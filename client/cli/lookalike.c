#include "client/cli/lookalike.h"

#include "client/cli/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

typedef struct known_name {
    char name[CS_NAME_SIZE];
    char folded[4 * CS_NAME_SIZE];
} known_name;

typedef struct known_names {
    size_t count;
    known_name at[2 * CS_CAMERAS_MAX];
} known_names;

/* In one letter case and one Unicode form, with no spaces and nothing invisible. */
static void fold(known_name *known) {
    char *folded = (char *)utf8proc_NFKC_Casefold((const utf8proc_uint8_t *)known->name);
    size_t size = 0;
    for (const char *at = folded ? folded : known->name; *at && size + 1 < sizeof known->folded;
         at++)
        if (*at != ' ')
            known->folded[size++] = *at;
    known->folded[size] = '\0';
    free(folded);
}

/* Returns an earlier name that a new one reads like, or NULL. */
static const char *add_name(known_names *names, const char *name) {
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->at[i].name, name) == 0)
            return NULL;
    if (names->count == sizeof names->at / sizeof *names->at)
        return NULL;
    known_name *added = &names->at[names->count++];
    cs_name_copy(added->name, name);
    fold(added);
    for (const known_name *known = names->at; known < added; known++)
        if (strcmp(known->folded, added->folded) == 0)
            return known->name;
    return NULL;
}

static void add_cameras(known_names *names, const cs_room *room) {
    names->count = 0;
    for (uint32_t i = 0; i < room->camera_count; i++)
        add_name(names, room->cameras[i]->name);
}

static void check(known_names *names, const char *where, const char *camera) {
    const char *first = add_name(names, camera);
    if (first)
        cs_warn("%s\"%s\" is a second camera, beside \"%s\": the names differ only in letter case, "
                "spaces or Unicode form",
                where, camera, first);
}

void cs_warn_of_lookalike(const cs_room *room, const char *camera) {
    known_names names;
    add_cameras(&names, room);
    check(&names, "", camera);
}

void cs_warn_of_lookalikes(const cs_sheet *sheet, const char *path, const cs_room *base) {
    known_names names;
    cs_record cue;
    char where[4200];
    add_cameras(&names, base);
    for (size_t i = 0, line; cs_sheet_cue(sheet, i, &cue, &line); i++)
        if (cue.kind == CS_SET) {
            snprintf(where, sizeof where, "%s:%zu: ", path, line);
            check(&names, where, cue.name);
        }
}
