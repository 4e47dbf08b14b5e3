/* Lines on their way to standard error, whose reader must never hold up the daemon. */
#ifndef CS_SPOOL_H
#define CS_SPOOL_H

#include <stdbool.h>

/* Until it is open, and to a plain file, lines are written at once. */
void cs_spool_open(void);
/* From any thread, a line of less than PIPE_BUF bytes. False if there is no room for it. */
bool cs_spool_put(const char *line);
/* Gives the reader a second to take what is left. */
void cs_spool_close(void);

#endif
