/* The command line, read by the table in options.def. */
#ifndef CS_OPTIONS_H
#define CS_OPTIONS_H

#include "client/cli/terminal.h"

typedef enum {
#define CS_OPTION(NAME, ...) CS_OPTION_##NAME,
#include "client/cli/options.def"
#undef CS_OPTION
    CS_OPTION_COUNT
} cs_option_id;

_Static_assert(CS_OPTION_COUNT <= 64, "a set of options is one 64-bit mask");

/* Sets of options are masks of these. */
#define CS_OPT(NAME) ((uint64_t)1 << CS_OPTION_##NAME)
#define CS_OPTS_LIVE (CS_OPT(SERVER) | CS_OPT(ROOM) | CS_OPT(TOKEN) | CS_OPT(NAME))
#define CS_OPTS_BLEND (CS_OPT(BLEND) | CS_OPT(EASE))
#define CS_OPTS_PLAYERS                                                                            \
    (CS_OPT(TRACK) | CS_OPT(PLAYER) | CS_OPT(OFFSET) | CS_OPT(LOOP) | CS_OPT(SCALE) | CS_OPT(UP) | \
     CS_OPT(AXES))
#define CS_OPTS_SHOT                                                                               \
    (CS_OPTS_PLAYERS | CS_OPT(CAMERA) | CS_OPT(FPS) | CS_OPT(ASPECT) | CS_OPT(LEVEL) | CS_OPT(FEED))
#define CS_OPTS_TRACKING                                                                           \
    (CS_OPT(FREED) | CS_OPT(FREED_ZOOM) | CS_OPT(FREED_FOCUS) | CS_OPT(OPENTRACKIO) |              \
     CS_OPT(SOURCE) | CS_OPT(ORIGIN))

typedef struct cs_words {
    size_t count;
    const char **word;
} cs_words;

/* A time, or the name of a mark. */
typedef struct cs_moment {
    double seconds;
    const char *mark; /* NULL for a time */
} cs_moment;

typedef bool cs_option_FLAG;
typedef cs_moment cs_option_MOMENT;
typedef double cs_option_NUMBER, cs_option_WHOLE, cs_option_RATIO;
typedef int cs_option_CHOICE; /* the index of the word */
typedef const char *cs_option_TEXT;
typedef cs_words cs_option_LIST;

/* An option that was not given is zero, unless its help names another default. */
typedef struct cs_options {
    uint64_t given;
    const char *command; /* NULL if there is none */
    cs_words arguments;  /* after the command */
#define CS_OPTION(NAME, field, spelling, kind, ...) cs_option_##kind field;
#include "client/cli/options.def"
#undef CS_OPTION
} cs_options;

/* Free them whether or not reading succeeds. */
int cs_options_read(cs_options *options, int argc, char **argv);
void cs_options_free(cs_options *options);

/* Complains of an option that was given but is not `allowed`. */
int cs_options_check(const cs_options *options, uint64_t allowed);
void cs_options_print_help(uint64_t shown);

/* Exactly `count` numbers with commas between them. */
bool cs_parse_numbers(const char *text, double *numbers, size_t count);

#endif
