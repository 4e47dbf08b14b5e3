/* An OSC datagram's messages and their arguments, read through liblo. */
#ifndef CS_OSC_PACKET_H
#define CS_OSC_PACKET_H

#include "proto/bytes.h"

#include <lo/lo.h>

typedef struct cs_osc_message {
    const char *address;
    size_t count;      /* of arguments */
    const char *types; /* a letter for each */
    lo_arg **arguments;
} cs_osc_message;

typedef void cs_osc_visitor(void *context, const cs_osc_message *message);

/* Visits the messages in order, through any bundles; or none, if a part is malformed. */
int cs_osc_unpack(cs_bytes packet, cs_osc_visitor *visit, void *context, cs_error *error);

/* False if there is no such argument, or it is neither a number nor true or false. */
bool cs_osc_number(const cs_osc_message *message, size_t index, double *number);
/* The arguments from `first` to before `end`, as they would be typed, with commas between them.
 * `what` names them in an error. */
int cs_osc_text(const cs_osc_message *message, size_t first, size_t end, const char *what,
                char *text, size_t size, cs_error *error);

#endif
