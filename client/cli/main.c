#include "client/cli/commands.h"
#include "client/include/camsync.h"
#include "proto/token.h"

#include <stdio.h>
#include <string.h>

enum { MANY = 1 << 20 };

#define CHANGE (CS_OPTS_LIVE | CS_OPT(IN))
#define AXES CS_OPT(AXES)

/* What a person wants to do. --help lists the commands under these. */
typedef enum { DIRECT, MATCH, REHEARSE, WATCH, ADMINISTER, PURPOSE_COUNT } purpose;
static const char *const purposes[PURPOSE_COUNT] = {
    "Direct the cameras", "Show a match", "Rehearse a show", "Watch and review", "Run a room"};

/* clang-format off */
static const struct command {
    purpose purpose;
    const char *name, *arguments;
    size_t fewest, most; /* arguments */
    uint64_t options;
    int (*run)(const cs_options *options);
    const char *summary, *examples;
} commands[] = {
    {DIRECT, "set", "CAMERA NAME=VALUE...", 1, MANY, CHANGE | CS_OPTS_BLEND | CS_OPT(TURNS) | AXES, cs_command_set,
     "Make or change a camera",
     "  camsync set main target=1 bone=chest distance=3      `camsync params` lists the names\n"
     "  camsync set main yaw=90 --blend 1.5 --ease linear\n"
     "  camsync set wide mode=turret anchor=512,-64,200 --axes source --in 5\n"},
    {DIRECT, "take", "CAMERA", 1, 1, CHANGE | CS_OPTS_BLEND, cs_command_take,
     "Put a camera on air",
     "  camsync take wide\n"
     "  camsync take main --blend 1\n"},
    {DIRECT, "copy", "FROM TO", 2, 2, CHANGE | CS_OPTS_BLEND, cs_command_copy,
     "Give one camera every setting of another",
     "  camsync copy main preset-1\n"
     "  camsync copy preset-1 main --blend 2\n"},
    {DIRECT, "remove", "CAMERA", 1, 1, CHANGE, cs_command_remove,
     "Remove a camera",
     "  camsync remove wide\n"},
    {DIRECT, "rail", "NAME X,Y,Z...", 1, MANY, CHANGE | CS_OPT(LOOP) | CS_OPT(STRAIGHT) | CS_OPT(REMOVE) | AXES, cs_command_rail,
     "Lay a rail through 2 to 256 points, or remove it",
     "  camsync rail front -4,1,5 0,1,6 4,1,5\n"
     "  camsync set main mode=rail rail=front rail_speed=0.5\n"
     "  camsync rail front --remove\n"},
    {DIRECT, "key", "RAIL", 1, 1, CS_OPTS_LIVE | (CS_OPTS_SHOT & ~CS_OPT(FPS)) | CS_OPT(AT) | CS_OPT(STRAIGHT), cs_command_key,
     "Add a camera's present pose to a rail, to build a move",
     "  camsync key swoop --camera wide\n"
     "  camsync key swoop --camera close --at 4 --feed\n"
     "  camsync set main mode=rail rail=swoop rail_at=0 rail_speed=1\n"},
    {DIRECT, "cancel", "REV", 1, 1, CS_OPTS_LIVE, cs_command_cancel,
     "Withdraw a change that was scheduled with --in",
     "  camsync take wide --in 60      prints {\"rev\":12,\"t\":75.5}\n"
     "  camsync cancel 12\n"},
    {DIRECT, "params", "", 0, 0, 0, cs_command_params,
     "List the parameters of a camera",
     "  camsync params | grep crane\n"},

    {MATCH, "direct", "", 0, 0,
     CS_OPTS_LIVE | CS_OPTS_PLAYERS | CS_OPT(LEVEL) | CS_OPT(EVENTS) | CS_OPT(LOOK_AHEAD) | CS_OPT(MIN_SHOT) |
     CS_OPT(BALL) | CS_OPT(REPLAYS) | CS_OPT(ROOM_CAMERAS) | CS_OPT(YIELD) | CS_OPT(FOR),
     cs_command_direct,
     "Cut the match automatically, until a person takes over",
     "  camsync direct --look-ahead 3 --replays\n"
     "  camsync direct --track match.jsonl --events events.jsonl --level map.obj > cues.jsonl\n"},
    {MATCH, "feed", "", 0, 0, CS_OPTS_LIVE | CS_OPTS_PLAYERS | CS_OPT(EVENTS) | CS_OPT(LEVEL) | CS_OPT(LOOK_AHEAD) | CS_OPT(FOR), cs_command_feed,
     "Stand in for a game server, with players from files",
     "  camsync feed --track match.jsonl --events frags.jsonl --level arena.obj\n"
     "  camsync feed --player 1=lead.bvh --player 2=partner.bvh --offset 2=0.5 --loop\n"},
    {MATCH, "level", "FILE", 0, 1, CS_OPTS_LIVE | CS_OPT(REMOVE) | AXES, cs_command_level,
     "Store the room's walls, from OBJ, glTF or GLB",
     "  camsync level arena.glb\n"
     "  camsync level dust.obj --axes source\n"
     "  camsync level --remove\n"},
    {MATCH, "mark", "NAME [PLAYER]...", 1, MANY, CHANGE, cs_command_mark,
     "Name this moment, and whom it is about",
     "  camsync mark kick-off\n"
     "  camsync mark goal Ada\n"},
    {MATCH, "rewind", "--from GAME_TIME|MARK|-SECONDS", 0, 0, CHANGE | CS_OPT(FROM) | CS_OPT(BEFORE) | CS_OPT(FOR) | CS_OPT(SPEED), cs_command_rewind,
     "Start an instant replay on every screen",
     "  camsync rewind --from -5 --for 4 --speed 0.5      4 game seconds, at half speed\n"
     "  camsync rewind --from goal --before 3 --for 5\n"
     "  camsync rewind --from 122.5 --speed 0             a freeze, until `camsync live`\n"},
    {MATCH, "live", "", 0, 0, CHANGE, cs_command_live,
     "End an instant replay",
     "  camsync live\n"},
    {MATCH, "roster", "ID=NAME...", 1, MANY, CS_OPTS_LIVE, cs_command_roster,
     "Name players, so that commands can choose them by name",
     "  camsync roster 1=Ada 2=Grace\n"
     "  camsync set main target=Grace\n"
     "  camsync roster 2=      takes a player off\n"},

    {REHEARSE, "replay", "FILE", 1, 1, CS_OPTS_LIVE | CS_OPT(FROM) | CS_OPT(TO) | CS_OPT(SPEED) | AXES, cs_command_replay,
     "Play a cue sheet or a log into the room, from now",
     "  camsync replay cues.jsonl\n"
     "  camsync replay cues.jsonl --from verse --to chorus\n"
     "  camsync replay cues.jsonl --speed max      sends it all at once\n"},
    {REHEARSE, "save", "", 0, 0, CS_OPTS_LIVE | AXES, cs_command_save,
     "Print the cameras and rails, with players by name",
     "  camsync save > setup.jsonl\n"},
    {REHEARSE, "load", "FILE [NAME=PLAYER]...", 1, MANY, CS_OPTS_LIVE | AXES, cs_command_load,
     "Set up what `save` printed, in any room",
     "  camsync load setup.jsonl --room friday\n"
     "  camsync load setup.jsonl Ada=Grace      Grace has Ada's part tonight\n"},
    {REHEARSE, "retarget", "FROM TO", 2, 2, CS_OPTS_LIVE | CS_OPTS_BLEND, cs_command_retarget,
     "Point every camera from one player to another, for an understudy",
     "  camsync retarget Ada Grace --blend 1\n"},

    {WATCH, "get", "", 0, 0, CS_OPTS_LIVE | AXES, cs_command_get,
     "Print the room as one JSON object",
     "  camsync get | jq .cameras.main.yaw\n"},
    {WATCH, "watch", "", 0, 0, CS_OPTS_LIVE | CS_OPT(FOR) | AXES, cs_command_watch,
     "Print the room as cues, then each change as it arrives",
     "  camsync watch\n"
     "  camsync watch --for 60 > minute.jsonl\n"},
    {WATCH, "follow", "", 0, 0, CS_OPTS_LIVE | CS_OPTS_SHOT | CS_OPTS_TRACKING | CS_OPT(FOR) | CS_OPT(DELAY), cs_command_follow,
     "Print poses in real time, or send them to studio software",
     "  camsync follow --for 10 --fps 30 --player 1=walk.bvh --loop\n"
     "  camsync follow --camera wide --feed\n"
     "  camsync follow --freed 127.0.0.1:40000 --fps 50 > /dev/null\n"},
    {WATCH, "solve", "FILE", 1, 1, CS_OPTS_SHOT | CS_OPT(FROM) | CS_OPT(TO) | CS_OPT(FORMAT) | CS_OPT(SCENE) | CS_OPT(REPORT) | CS_OPT(JSON), cs_command_solve,
     "Print, export or score the shots of a cue sheet or a log",
     "  camsync solve cues.jsonl --to 10 --player 1=walk.bvh\n"
     "  camsync solve cues.jsonl --track match.jsonl --level arena.obj --report\n"
     "  camsync solve camsync-data/default.camlog --feed --format gltf --scene > shot.gltf\n"},
    {WATCH, "log", "FILE", 1, 1, AXES, cs_command_log,
     "Print a log's changes as a cue sheet",
     "  camsync log camsync-data/default.camlog > cues.jsonl\n"},

    {ADMINISTER, "rooms", "", 0, 0, CS_OPTS_LIVE, cs_command_rooms,
     "List the rooms in use and their viewers",
     "  camsync rooms\n"
     "  camsync rooms --token \"$TOKEN\"      with one from `camsync token --all-rooms`\n"},
    {ADMINISTER, "break", "CAMERA", 1, 1, CS_OPTS_LIVE, cs_command_break,
     "End someone's hold on a camera",
     "  camsync break handheld\n"},
    {ADMINISTER, "reset", "", 0, 0, CS_OPTS_LIVE, cs_command_reset,
     "Archive the room's log and start it afresh",
     "  camsync reset --room match-12\n"},
    {ADMINISTER, "keygen", "", 0, 0, 0, cs_command_keygen,
     "Print a new key for camsyncd --key",
     "  (umask 077; camsync keygen > camsync.key)\n"},
    {ADMINISTER, "token", "--key FILE --room R --role ROLE", 0, 0,
     CS_OPT(KEY) | CS_OPT(ROOM) | CS_OPT(ALL_ROOMS) |
     CS_OPT(ROLE) | CS_OPT(TTL) | CS_OPT(NAME) | CS_OPT(MIN_DELAY) | CS_OPT(FEED),
     cs_command_token,
     "Print a token for one room, or all, and a role",
     "  camsync token --key camsync.key --room final --role director --name Ada\n"
     "  camsync token --key camsync.key --room final --role viewer --ttl 7200 --min-delay 30\n"
     "  camsync token --key camsync.key --all-rooms --role viewer --feed\n"},
};
/* clang-format on */

enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

static void print_overview(FILE *out) {
    fputs("Usage: camsync COMMAND [ARGUMENT]... [OPTION]...\n\n"
          "Directs, watches and replays the cameras of a camsyncd room.\n\n"
          "With camsyncd running:\n"
          "  camsync set main target=1 distance=3\n"
          "  camsync set main yaw=90 --blend 2\n"
          "  camsync follow --for 2\n",
          out);
    for (purpose p = 0; p < PURPOSE_COUNT; p++) {
        fprintf(out, "\n%s:\n", purposes[p]);
        for (const struct command *c = commands; c < commands + COMMAND_COUNT; c++)
            if (c->purpose == p)
                fprintf(out, "  %-9s %s\n", c->name, c->summary);
    }
    fputs("\n`camsync COMMAND --help` has its options and examples; `camsync --version` the "
          "version.\n"
          "Exit status: 0 done, 1 failed or refused by the daemon, 2 bad usage or bad input.\n",
          out);
}

static int print_help(const struct command *command) {
    printf("Usage: camsync %s%s%s%s\n\n%s.\n\nOptions:\n", command->name,
           *command->arguments ? " " : "", command->arguments,
           command->options ? " [OPTION]..." : "", command->summary);
    cs_options_print_help(command->options | CS_OPT(HELP));
    printf("\nExamples:\n%s", command->examples);
    return CS_DONE;
}

/* A misplaced word, as an error may repeat it. */
static const char *quotable(const char *word) {
    cs_token token;
    if (cs_is_key(word))
        return "(a key)";
    return cs_token_parse(word, &token, NULL) == CS_OK ? "(a token)" : word;
}

static const struct command *find(const char *name) {
    const char *names[COMMAND_COUNT + 1] = {0};
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        if (cs_word_is(name, names[i] = commands[i].name))
            return &commands[i];
    const char *nearest = cs_word_nearest(name, names);
    if (nearest)
        cs_say("unknown command \"%s\"; did you mean \"%s\"?", name, nearest);
    else
        cs_say("unknown command \"%s\"; see camsync --help", quotable(name));
    return NULL;
}

static int check_arguments(const struct command *command, cs_words arguments) {
    if (arguments.count > command->most)
        return cs_complain(CS_BAD_INPUT, "unexpected argument \"%s\"; usage: camsync %s %s",
                           quotable(arguments.word[command->most]), command->name,
                           command->arguments);
    if (arguments.count < command->fewest)
        return cs_complain(CS_BAD_INPUT, "an argument is missing; usage: camsync %s %s",
                           command->name, command->arguments);
    return CS_DONE;
}

static int run(const cs_options *options) {
    const char *name = options->command;
    bool help = options->help;
    if (options->version) {
        printf("camsync %s\n", camsync_version());
        return CS_DONE;
    }
    if (name && strcmp(name, "help") == 0) {
        name = options->arguments.count ? options->arguments.word[0] : NULL;
        help = true;
    }
    if (!name) {
        print_overview(help ? stdout : stderr);
        return help ? CS_DONE : CS_BAD_INPUT;
    }
    const struct command *command = find(name);
    if (command && help)
        return print_help(command);
    if (!command || cs_options_check(options, command->options) ||
        check_arguments(command, options->arguments))
        return CS_BAD_INPUT;
    return command->run(options);
}

int main(int argc, char **argv) {
    cs_options options;
    cs_terminal_open();
    int status = cs_options_read(&options, argc, argv);
    if (!status)
        status = run(&options);
    cs_options_free(&options);
    return cs_terminal_close(status);
}
