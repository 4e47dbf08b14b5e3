/* What the daemon says on standard error. */
#ifndef CS_DIAGNOSTICS_H
#define CS_DIAGNOSTICS_H

#include "server/hub/hub.h"

/* By cs_severity, then NULL. */
extern const char *const cs_level_names[];

void cs_diagnostics_configure(cs_severity least, bool json);

/* One line. `room` may be NULL. It and the arguments may hold anything but a key or a token. */
void cs_say(cs_severity severity, const char *room, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
