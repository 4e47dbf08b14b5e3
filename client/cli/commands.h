/* The commands. main.c has checked their options and the number of their arguments. */
#ifndef CS_COMMANDS_H
#define CS_COMMANDS_H

#include "client/cli/options.h"

int cs_command_set(const cs_options *options);
int cs_command_copy(const cs_options *options);
int cs_command_take(const cs_options *options);
int cs_command_remove(const cs_options *options);
int cs_command_mark(const cs_options *options);
int cs_command_cancel(const cs_options *options);
int cs_command_reset(const cs_options *options);
int cs_command_rail(const cs_options *options);
int cs_command_roster(const cs_options *options);
int cs_command_break(const cs_options *options);
int cs_command_rewind(const cs_options *options);
int cs_command_live(const cs_options *options);
int cs_command_key(const cs_options *options);

int cs_command_feed(const cs_options *options);
int cs_command_level(const cs_options *options);

int cs_command_save(const cs_options *options);
int cs_command_load(const cs_options *options);
int cs_command_retarget(const cs_options *options);

int cs_command_direct(const cs_options *options);

int cs_command_get(const cs_options *options);
int cs_command_watch(const cs_options *options);
int cs_command_follow(const cs_options *options);
int cs_command_rooms(const cs_options *options);

int cs_command_solve(const cs_options *options);
int cs_command_log(const cs_options *options);
int cs_command_replay(const cs_options *options);

int cs_command_params(const cs_options *options);
int cs_command_keygen(const cs_options *options);
int cs_command_token(const cs_options *options);

#endif
