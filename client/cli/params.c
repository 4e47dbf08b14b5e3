#include "proto/params.h"
#include "client/cli/commands.h"

#include <stdio.h>

static void print_values(const cs_param *param) {
    switch (param->type) {
    case CS_TYPE_CHOICE:
        for (const char *const *choice = param->choices; *choice; choice++)
            printf("%s%s", choice == param->choices ? "" : "|", *choice);
        printf(", default %s", param->choices[(size_t)param->initial]);
        break;
    case CS_TYPE_FLAG:
        printf("true|false, default %s", param->initial != 0 ? "true" : "false");
        break;
    case CS_TYPE_GROUP:
        printf("up to %d players, ID,ID,..., default none", CS_GROUP_MAX);
        break;
    case CS_TYPE_LIST:
        printf("up to %d numbers, N,N,..., each %.16g to %.16g%s%s, default none", CS_GROUP_MAX,
               param->min, param->max, *param->unit ? " " : "", param->unit);
        break;
    case CS_TYPE_PLAYER:
    case CS_TYPE_NAME:
        printf("a %s, default none", param->type == CS_TYPE_NAME ? "name" : "player");
        break;
    case CS_TYPE_VECTOR:
        printf("X,Y,Z in %s, default %g,%g,%g", param->unit, param->initial, param->initial,
               param->initial);
        break;
    case CS_TYPE_TURN:
        printf("any angle in %s, default %g", param->unit, param->initial);
        break;
    default:
        printf("%.16g to %.16g%s%s, default %g", param->min, param->max, *param->unit ? " " : "",
               param->unit, param->initial);
    }
}

int cs_command_params(const cs_options *options) {
    (void)options;
    for (int id = 1; id < CS_PARAM_END; id++) {
        const cs_param *param = cs_param_by_id(id);
        printf("%-19s %s (", param->name, param->help);
        print_values(param);
        puts(")");
    }
    return CS_DONE;
}
