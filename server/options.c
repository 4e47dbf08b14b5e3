#include "server/options.h"

#include "server/diagnostics.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define OWN_PREFIX "CAMSYNCD_"

typedef struct flag flag;
typedef int parser(const flag *row, const char *text, void *field, cs_error *error);

struct flag {
    const char *name;
    const char *value; /* as --help shows it; NULL for a switch */
    parser *parse;
    size_t offset;
    const char *help;
    const char *initial;
    uint32_t most;              /* of a count */
    const char *const *choices; /* of a choice */
};

typedef struct unit {
    const char *suffix;
    double size;
} unit;

static int parse_text(const flag *row, const char *text, void *field, cs_error *error) {
    *(const char **)field = text;
    return *text ? CS_OK : cs_fail(error, CS_E_INVALID, "%s is empty", row->value);
}

static int parse_room(const flag *row, const char *text, void *field, cs_error *error) {
    (void)row;
    return cs_name_set(field, text, "room", error);
}

static int parse_address(const flag *row, const char *text, void *field, cs_error *error) {
    (void)row;
    return cs_address_parse(text, field, error);
}

static int parse_switch(const flag *row, const char *text, void *field, cs_error *error) {
    static const char *const words[] = {"false", "true", "0", "1", "no", "yes", "off", "on", NULL};
    int index = cs_word_find(text, words, row->name, error);
    *(bool *)field = index % 2 == 1;
    return index < 0 ? index : CS_OK;
}

static int parse_choice(const flag *row, const char *text, void *field, cs_error *error) {
    int index = *(int *)field = cs_word_find(text, row->choices, "it", error);
    return index < 0 ? index : CS_OK;
}

static int parse_count(const flag *row, const char *text, void *field, cs_error *error) {
    uint64_t count;
    if (!cs_parse_id(text, &count) || count < 1 || count > row->most)
        return cs_fail(error, CS_E_INVALID, "\"%.40s\" is not a whole number from 1 to %u", text,
                       row->most);
    *(uint32_t *)field = (uint32_t)count;
    return CS_OK;
}

/* A number above 0 and its unit, or "off". A bare number is refused: a wrong guess deletes logs. */
static bool parse_amount(const char *text, const unit *units, double *amount) {
    char number[32];
    size_t size = strspn(text, " 0123456789.");
    *amount = 0;
    if (cs_word_is(text, "off"))
        return true;
    snprintf(number, sizeof number, "%.*s", (int)size, text);
    while (units->suffix && !cs_word_is(text + size, units->suffix))
        units++;
    if (size >= sizeof number || !cs_parse_number(number, amount))
        return false;
    *amount *= units->size;
    return *amount > 0;
}

static int parse_age(const flag *row, const char *text, void *field, cs_error *error) {
    static const unit units[] = {{"s", 1}, {"min", 60}, {"h", 3600}, {"d", 86400}, {NULL, 0}};
    (void)row;
    if (parse_amount(text, units, field))
        return CS_OK;
    return cs_fail(error, CS_E_INVALID, "\"%.40s\" is not an age such as 90s, 30min, 12h or 7d",
                   text);
}

static int parse_size(const flag *row, const char *text, void *field, cs_error *error) {
    static const unit units[] = {{"b", 1},        {"kb", 1e3},     {"mb", 1e6},     {"gb", 1e9},
                                 {"tb", 1e12},    {"k", 0x1p10},   {"m", 0x1p20},   {"g", 0x1p30},
                                 {"t", 0x1p40},   {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30},
                                 {"tib", 0x1p40}, {NULL, 0}};
    (void)row;
    if (parse_amount(text, units, field))
        return CS_OK;
    return cs_fail(error, CS_E_INVALID, "\"%.40s\" is not a size such as 500MB or 20GiB", text);
}

static const char *const formats[] = {"text", "json", NULL};

#define FIELD(name) .offset = offsetof(cs_options, name)
static const flag flags[] = {
    {"listen", "HOST:PORT", parse_address, FIELD(listen), .initial = "127.0.0.1:7470",
     .help = "where games connect; port 0 takes a free one"},
    {"data", "DIR", parse_text, FIELD(data), .initial = "camsync-data",
     .help = "the folder of the rooms' logs"},
    {"key", "FILE", parse_text, FIELD(key),
     .help = "require tokens made with these keys; SIGHUP reads it again"},
    {"insecure", NULL, parse_switch, FIELD(insecure),
     .help = "listen beyond loopback with no key: anyone may direct"},
    {"http", "HOST:PORT", parse_address, FIELD(http),
     .help = "serve the console, the API, /healthz, /readyz and /metrics"},
    {"http-host", "NAME,...", parse_text, FIELD(http_hosts),
     .help = "host names under which HTTP is reached, such as a proxy's"},
    {"osc", "HOST:PORT", parse_address, FIELD(osc), .help = "take changes as OSC over UDP"},
    {"osc-insecure", NULL, parse_switch, FIELD(osc_insecure),
     .help = "let OSC, which has no tokens, listen beyond loopback"},
    {"osc-room", "NAME", parse_room, FIELD(osc_room), .help = "confine OSC to this room"},
    {"osc-role", "ROLE", parse_choice, FIELD(osc_role), .initial = "director",
     .choices = cs_role_names, .help = "what OSC may do: viewer, operator or director"},
    {"osc-tally", "HOST:PORT", parse_address, FIELD(osc_tally),
     .help = "send there, as OSC, which cameras are on air"},
    {"nats", "URL", parse_text, FIELD(nats), .help = "publish the rooms to NATS JetStream"},
    {"edge", NULL, parse_switch, FIELD(edge),
     .help = "serve the rooms that others publish to --nats, read-only"},
    {"max-viewers", "N", parse_count, FIELD(limits.viewers), .most = 4064,
     .help = "connections in all"},
    {"max-rooms", "N", parse_count, FIELD(limits.rooms), .most = 1000000,
     .help = "rooms in use at once"},
    {"max-rate", "N", parse_count, FIELD(limits.rate), .most = 1000000,
     .help = "changes a second from one writer"},
    {"retain-age", "AGE", parse_age, FIELD(retain_seconds), .initial = "off",
     .help = "delete logs unchanged for this long, such as 30d"},
    {"retain-size", "SIZE", parse_size, FIELD(retain_bytes), .initial = "off",
     .help = "delete the oldest logs above this total, such as 10GB"},
    {"keep-feed", "SIZE", parse_size, FIELD(feed_bytes), .initial = "2GB",
     .help = "the most feed kept beside each log, or off"},
    {"log-level", "LEVEL", parse_choice, FIELD(log_level), .initial = "info",
     .choices = cs_level_names, .help = "debug, info, warning or error"},
    {"log-format", "FORMAT", parse_choice, FIELD(log_format), .initial = "text", .choices = formats,
     .help = "diagnostics as text or json"},
};
enum { FLAG_COUNT = sizeof flags / sizeof *flags };

static int set_flag(const flag *row, const char *source, const char *text, cs_options *options,
                    cs_error *error) {
    if (row->parse(row, text, (char *)options + row->offset, error))
        return cs_fail(error, CS_E_INVALID, "%s: %s", source, error->text);
    return CS_OK;
}

static void name_variable(const char *prefix, const flag *row, char name[CS_NAME_SIZE]) {
    snprintf(name, CS_NAME_SIZE, "%s%s", prefix, row->name);
    for (char *at = name; *at; at++)
        *at = (char)(*at == '-' ? '_' : toupper((unsigned char)*at));
}

static const char *variable_value(const char *prefix, const flag *row, char name[CS_NAME_SIZE]) {
    name_variable(prefix, row, name);
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static int set_unflagged(const flag *row, cs_options *options, cs_error *error) {
    char name[CS_NAME_SIZE];
    const char *text = variable_value(OWN_PREFIX, row, name);
    text = text ? text : variable_value("CAMSYNC_", row, name);
    text = text ? text : row->initial;
    return text ? set_flag(row, name, text, options, error) : CS_OK;
}

static const flag *find_flag(const char *argument, cs_error *error) {
    const char *names[FLAG_COUNT + 1] = {0};
    char typed[CS_NAME_SIZE];
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(argument, "=: "), argument);
    bool whole = strlen(typed) == strcspn(argument, "=");
    for (size_t i = 0; i < FLAG_COUNT; i++) {
        names[i] = flags[i].name;
        if (whole && strncmp(typed, "--", 2) == 0 && strcmp(typed + 2, names[i]) == 0)
            return &flags[i];
    }
    const char *near = cs_word_nearest(typed + strspn(typed, "-"), names);
    if (*argument != '-' && !near) /* it may be a key, or a URL with a password */
        cs_error_set(error, CS_E_INVALID, "a value has no flag before it; --help lists them");
    else if (near)
        cs_error_set(error, CS_E_INVALID, "unknown flag %s; did you mean --%s?", typed, near);
    else
        cs_error_set(error, CS_E_INVALID, "unknown flag %s; --help lists them", typed);
    return NULL;
}

/* Returns how many arguments it took, or an error. */
static int take_flag(char *const *arguments, bool given[FLAG_COUNT], cs_options *options,
                     cs_error *error) {
    const flag *row = find_flag(arguments[0], error);
    if (!row)
        return CS_E_INVALID;
    const char *equals = strchr(arguments[0], '=');
    bool apart = row->value && !equals;
    if (apart && (!arguments[1] || strncmp(arguments[1], "--", 2) == 0))
        return cs_fail(error, CS_E_INVALID, "--%s needs %s", row->name, row->value);
    char source[CS_NAME_SIZE];
    snprintf(source, sizeof source, "--%s", row->name);
    given[row - flags] = true;
    const char *text = apart ? arguments[1] : equals ? equals + 1 : "true";
    return set_flag(row, source, text, options, error) ? CS_E_INVALID : 1 + apart;
}

static bool exposed(const cs_address *address) {
    return cs_address_given(address) && !cs_address_is_loopback(address);
}

static int check_safety(const cs_options *options, cs_error *error) {
    const cs_address *open = exposed(&options->listen) ? &options->listen : &options->http;
    if (options->key && options->insecure)
        return cs_fail(error, CS_E_INVALID, "give --key or --insecure, not both");
    if (exposed(open) && !options->key && !options->insecure)
        return cs_fail(error, CS_E_INVALID,
                       "%s is not loopback, and anyone who reaches it could direct every room. Run "
                       "`camsync keygen > camsync.key` and add --key camsync.key; or, on a network "
                       "that you trust, add --insecure",
                       cs_address_format(open).text);
    if (exposed(&options->osc) && !options->osc_insecure && !options->insecure)
        return cs_fail(error, CS_E_INVALID,
                       "%s is not loopback, and OSC has no tokens: anyone who reaches it could "
                       "direct every room. On a network that you trust, add --osc-insecure",
                       cs_address_format(&options->osc).text);
    return CS_OK;
}

int cs_options_parse(char *const *arguments, cs_options *options, cs_error *error) {
    bool given[FLAG_COUNT] = {0};
    *options = (cs_options){.limits = CS_HUB_LIMITS};
    for (int taken; *arguments; arguments += taken) {
        options->help = strcmp(*arguments, "--help") == 0 || strcmp(*arguments, "-h") == 0;
        options->version = strcmp(*arguments, "--version") == 0;
        if (options->help || options->version)
            return CS_OK;
        if ((taken = take_flag(arguments, given, options, error)) < 0)
            return taken;
    }
    for (size_t i = 0; i < FLAG_COUNT; i++)
        if (!given[i] && set_unflagged(&flags[i], options, error))
            return CS_E_INVALID;
    if (options->edge && !options->nats)
        return cs_fail(error, CS_E_INVALID, "--edge needs --nats URL, where its rooms come from");
    if (cs_address_given(&options->osc_tally) && !cs_address_given(&options->osc))
        return cs_fail(error, CS_E_INVALID, "--osc-tally needs --osc HOST:PORT, to send from");
    if (cs_address_given(&options->osc_tally) && !options->osc_tally.sin_port)
        return cs_fail(error, CS_E_INVALID,
                       "--osc-tally needs the port on which the surface listens, not 0");
    if (exposed(&options->osc_tally) && !exposed(&options->osc))
        return cs_fail(error, CS_E_INVALID,
                       "--osc-tally is another machine, which --osc on loopback cannot reach");
    return check_safety(options, error);
}

static bool names_a_flag(const char *variable, size_t size) {
    char name[CS_NAME_SIZE];
    for (size_t i = 0; i < FLAG_COUNT; i++) {
        name_variable(OWN_PREFIX, &flags[i], name);
        if (strlen(name) == size && strncmp(variable, name, size) == 0)
            return true;
    }
    return false;
}

void cs_options_warn_of_strays(void) {
    for (char **each = environ; each && *each; each++) {
        size_t size = strcspn(*each, "=");
        if (strncmp(*each, OWN_PREFIX, strlen(OWN_PREFIX)) == 0 && !names_a_flag(*each, size))
            cs_say(CS_WARNING, NULL, "%.*s stands for no flag, and is ignored; --help lists them",
                   (int)size, *each);
    }
}

static void print_flag(FILE *out, const flag *row) {
    const cs_options defaults = {.limits = CS_HUB_LIMITS};
    char usage[CS_NAME_SIZE];
    snprintf(usage, sizeof usage, "--%s %s", row->name, row->value ? row->value : "");
    fprintf(out, "  %-23s%s", usage, row->help);
    if (row->initial)
        fprintf(out, " (%s)", row->initial);
    else if (row->parse == parse_count)
        fprintf(out, " (%u)", *(const uint32_t *)((const char *)&defaults + row->offset));
    fputc('\n', out);
}

void cs_options_print_help(FILE *out) {
    fputs("Usage: camsyncd [FLAG]...\n"
          "Orders, stores and relays the camera changes of any number of rooms.\n\n",
          out);
    for (size_t i = 0; i < FLAG_COUNT; i++)
        print_flag(out, &flags[i]);
    fputs("  --help, --version\n\n"
          "Defaults are in brackets. Each flag can be an environment variable instead:\n"
          "--max-rooms is CAMSYNCD_MAX_ROOMS, or CAMSYNC_MAX_ROOMS.\n\n"
          "Examples:\n"
          "  camsyncd --http 127.0.0.1:7471\n"
          "  camsyncd --listen 0.0.0.0:7470 --key camsync.key --data /var/lib/camsync\n",
          out);
}
