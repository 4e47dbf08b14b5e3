#ifndef CS_NOTIFY_H
#define CS_NOTIFY_H

/* Tells systemd of a state such as "READY=1", if it is listening. */
void cs_notify(const char *state);

#endif
