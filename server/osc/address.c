#include "server/osc/address.h"

#include "server/filename.h"

#include <lo/lo.h>
#include <stdio.h>
#include <string.h>

/* liblo's matcher backtracks, so each * or {} multiplies the time that a match can take. */
enum { BRANCHINGS_MAX = 3 };

/* A bracket that is not closed, or is inside another, makes the whole part a plain name. */
static bool is_pattern(const char *text, size_t *branchings) {
    bool special = false;
    for (*branchings = 0; *text; text++) {
        special |= strchr("*?[{", *text) != NULL;
        *branchings += *text == '{' || (*text == '*' && text[1] != '*');
        if (*text != '[' && *text != '{')
            continue;
        char closer = *text == '[' ? ']' : '}';
        size_t inside = strcspn(text + 1, "[]{}");
        text += 1 + inside;
        if (*text != closer || !inside)
            return false;
    }
    return special;
}

/* A lone % stands for itself. */
static bool read_name(const char *text, size_t size, cs_osc_part *part) {
    char name[CS_NAME_SIZE];
    if (!cs_name_unescape(text, size, name))
        return cs_name_valid(text, size);
    cs_name_copy(part->text, name);
    return true;
}

int cs_osc_address_parse(const char *text, cs_osc_address *address, cs_error *error) {
    size_t count = 0, branchings;
    address->count = 0;
    for (size_t size; *text == '/' && count < CS_OSC_PARTS_MAX; text += size) {
        cs_osc_part *part = &address->parts[count++];
        size = strcspn(++text, "/");
        if (size >= sizeof part->text)
            return CS_OK;
        snprintf(part->text, sizeof part->text, "%.*s", (int)size, text);
        part->is_pattern = is_pattern(part->text, &branchings);
        if (part->is_pattern && branchings > BRANCHINGS_MAX)
            return cs_fail(error, CS_E_LIMIT, "a part of a pattern has at most %d of * and {}",
                           BRANCHINGS_MAX);
        if (!part->is_pattern && !read_name(text, size, part))
            return CS_OK;
    }
    address->count = *text ? 0 : count;
    return CS_OK;
}

void cs_osc_escape(const char *name, char part[CS_OSC_PART_SIZE]) {
    size_t used = 0;
    for (const unsigned char *c = (const unsigned char *)name; *c; c++) {
        bool reserved = *c > '~' || strchr(" #%*,/?[]{}", *c);
        used +=
            (size_t)snprintf(part + used, CS_OSC_PART_SIZE - used, reserved ? "%%%02X" : "%c", *c);
    }
}

bool cs_osc_matches_name(const cs_osc_part *part, const char *name) {
    char escaped[CS_OSC_PART_SIZE];
    bool same = strcmp(part->text, name) == 0;
    if (same || !part->is_pattern)
        return same;
    if (!strchr(part->text, '%'))
        return lo_pattern_match(name, part->text);
    cs_osc_escape(name, escaped);
    return lo_pattern_match(escaped, part->text);
}

bool cs_osc_matches_word(const cs_osc_part *part, const char *word) {
    return part->is_pattern ? lo_pattern_match(word, part->text) : cs_word_is(part->text, word);
}
