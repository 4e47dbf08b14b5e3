/* The request that an OSC message's arguments make, once its address has said which kind. */
#ifndef CS_OSC_COMMANDS_H
#define CS_OSC_COMMANDS_H

#include "proto/json/roster.h"
#include "server/osc/packet.h"

/* Returns 1 and fills `request`; 0 for a button that is coming up again; or an error. `context`
 * gives the room, for a command that needs to read it. */
typedef int cs_osc_reader(const cs_osc_message *message, cs_cue_context *context,
                          cs_record *request, cs_error *error);

typedef struct cs_osc_command {
    const char *word;
    cs_osc_reader *read;
} cs_osc_command;

/* Those at /camsync/ROOM/WORD. The list ends with a NULL word. */
extern const cs_osc_command cs_osc_room_commands[];

/* /camsync/ROOM/CAMERA/take, which returns as a cs_osc_reader does. */
int cs_osc_read_button_take(const cs_osc_message *message, const char *camera, cs_record *request);

typedef enum { CS_OSC_CUT, CS_OSC_FADER, CS_OSC_BLEND } cs_osc_setting;

/* /camsync/ROOM/CAMERA/PARAMETER, alone or with /fader or /blend. It returns 1 or an error. */
int cs_osc_read_set(const cs_osc_message *message, cs_cue_context *context, const char *camera,
                    const cs_param *param, cs_osc_setting how, cs_record *request, cs_error *error);

#endif
