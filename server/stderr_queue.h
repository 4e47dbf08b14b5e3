/* Lines on their way to standard error, whose reader must never hold up the daemon. */
#ifndef CS_STDERR_QUEUE_H
#define CS_STDERR_QUEUE_H

#include <stdbool.h>

/* Until it is open, and to a plain file, lines are written at once. */
void cs_stderr_queue_open(void);
/* From any thread, a line of less than PIPE_BUF bytes. False if there is no room for it. */
bool cs_stderr_queue_put(const char *line);
/* Gives the reader a second to take what is left. */
void cs_stderr_queue_close(void);

#endif
