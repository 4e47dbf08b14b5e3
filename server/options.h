/* The daemon's flags, and the environment variables that stand for them. */
#ifndef CS_OPTIONS_H
#define CS_OPTIONS_H

#include "server/address.h"
#include "server/hub/hub.h"

#include <stdio.h>

/* Texts point into the arguments and the environment, and are NULL if not given. */
typedef struct cs_options {
    cs_address listen, http, osc, osc_tally;
    char osc_room[CS_NAME_SIZE]; /* empty: any */
    const char *data, *key, *http_hosts, *nats;
    bool insecure, osc_insecure, edge, help, version;
    cs_hub_limits limits;
    double retain_seconds, retain_bytes; /* 0: no limit */
    double feed_bytes;                   /* 0: the feed is not kept */
    int osc_role, log_level, log_format;
} cs_options;

enum { CS_FORMAT_TEXT, CS_FORMAT_JSON };

/* `arguments` leaves out the program's name and ends in NULL. Refuses an unsafe address. */
int cs_options_parse(char *const *arguments, cs_options *options, cs_error *error);
/* Warns of each CAMSYNCD_ variable that stands for no flag. */
void cs_options_warn_of_strays(void);
void cs_options_print_help(FILE *out);

#endif
