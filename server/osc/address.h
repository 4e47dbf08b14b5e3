/* An OSC address, as its parts between slashes. A part is a name, in which %XX stands for a byte
 * that an address cannot hold, or else a pattern with * ? [] or {}, as OSC 1.0 defines them. */
#ifndef CS_OSC_ADDRESS_H
#define CS_OSC_ADDRESS_H

#include "proto/text.h"

enum { CS_OSC_PARTS_MAX = 5, CS_OSC_PART_SIZE = 4 * CS_NAME_SIZE };

typedef struct cs_osc_part {
    bool is_pattern;
    char text[CS_OSC_PART_SIZE]; /* a valid name, decoded; or the pattern as it was sent */
} cs_osc_part;

typedef struct cs_osc_address {
    size_t count;
    cs_osc_part parts[CS_OSC_PARTS_MAX];
} cs_osc_address;

/* An address of another shape, or with a part that is no name, gives a `count` of 0. */
int cs_osc_address_parse(const char *text, cs_osc_address *address, cs_error *error);

/* Whether the part is, or its pattern matches, a room's or a camera's name. */
bool cs_osc_matches_name(const cs_osc_part *part, const char *name);
/* The same for a command or a parameter, which may be typed in any letter case. */
bool cs_osc_matches_word(const cs_osc_part *part, const char *word);

/* A name as a part of an address. */
void cs_osc_escape(const char *name, char part[CS_OSC_PART_SIZE]);

#endif
