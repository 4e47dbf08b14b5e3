/* The value of --nats. It may hold a password, so no error repeats any of it. */
#ifndef CS_NATS_URL_H
#define CS_NATS_URL_H

#include "proto/error.h"

#include <stdbool.h>

enum { CS_NATS_URLS_MAX = 16 };

/* The credentials are kept apart from the address: libnats decodes %XX in a URL's password from
 * version 3.9 on, and does not before. Each text is NULL if it is absent. */
typedef struct cs_nats_url {
    const char *address; /* HOST[:PORT] */
    const char *user, *password, *token;
} cs_nats_url;

typedef struct cs_nats_urls {
    cs_nats_url each[CS_NATS_URLS_MAX]; /* into `text` */
    int count;
    bool secure; /* one of them is tls:// */
    char text[4096];
} cs_nats_urls;

/* [nats://|tls://][USER:PASSWORD@|TOKEN@]HOST[:PORT], with commas between several. */
int cs_nats_urls_parse(const char *text, cs_nats_urls *urls, cs_error *error);

#endif
