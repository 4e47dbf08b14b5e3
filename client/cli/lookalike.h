/* Warns of a new camera whose name reads like an old one's. Names are compared byte for byte, so
 * "Main", "main " and the two Unicode forms of an accent each make a camera of their own. */
#ifndef CS_LOOKALIKE_H
#define CS_LOOKALIKE_H

#include "client/formats/sheet.h"

void cs_warn_of_lookalike(const cs_room *room, const char *camera);
/* The same for each camera that a sheet adds to `base`. */
void cs_warn_of_lookalikes(const cs_sheet *sheet, const char *path, const cs_room *base);

#endif
