#include "client/cli/options.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { USAGE_WIDTH = 24 }; /* columns */

typedef enum { FLAG, NUMBER, WHOLE, RATIO, MOMENT, CHOICE, TEXT, LIST } option_kind;

static const struct option {
    size_t offset;
    const char *spelling;
    option_kind kind;
    const char *value;
    double low, high;
    const char *help;
} table[CS_OPTION_COUNT] = {
#define CS_OPTION(NAME, field, ...) {offsetof(cs_options, field), __VA_ARGS__},
#include "client/cli/options.def"
#undef CS_OPTION
};

static void *field_of(cs_options *options, const struct option *option) {
    return (char *)options + option->offset;
}

static int add_word(cs_words *words, const char *word) {
    const char **grown = realloc(words->word, (words->count + 1) * sizeof *grown);
    if (!grown)
        return cs_complain_memory();
    grown[words->count++] = word;
    words->word = grown;
    return CS_DONE;
}

static int read_number(const struct option *option, const char *text, double *number) {
    if (cs_parse_number(text, number) && *number >= option->low && *number <= option->high &&
        (option->kind != WHOLE || *number == floor(*number)))
        return CS_DONE;
    return cs_complain(CS_BAD_INPUT, "--%s must be a %snumber from %.10g to %.10g, not \"%s\"",
                       option->spelling, option->kind == WHOLE ? "whole " : "", option->low,
                       option->high, text);
}

bool cs_parse_numbers(const char *text, double *numbers, size_t count) {
    char copy[256], *rest = copy;
    if (snprintf(copy, sizeof copy, "%s", text) >= (int)sizeof copy)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!rest || !cs_parse_number(strsep(&rest, ","), &numbers[i]))
            return false;
    return !rest;
}

/* What is not a number is the name of a mark. */
static int read_moment(const struct option *option, const char *text, cs_moment *moment) {
    double number;
    *moment = (cs_moment){.mark = cs_parse_number(text, &number) ? NULL : text};
    return moment->mark ? CS_DONE : read_number(option, text, &moment->seconds);
}

static int read_ratio(const struct option *option, const char *text, double *ratio) {
    char copy[64], *rest = copy;
    double width = 0, height = 1;
    snprintf(copy, sizeof copy, "%s", text);
    if (!cs_parse_number(strsep(&rest, ":x/"), &width) ||
        (rest && !cs_parse_number(rest, &height)) ||
        !(height > 0 && width >= height / 100 && width <= height * 100))
        return cs_complain(CS_BAD_INPUT,
                           "--%s must be W:H, such as 16:9, from 1:100 to 100:1, not \"%s\"",
                           option->spelling, text);
    *ratio = width / height;
    return CS_DONE;
}

static int read_choice(const struct option *option, const char *text, int *index) {
    char words[64], *rest = words;
    snprintf(words, sizeof words, "%s", option->value);
    for (*index = 0; rest; ++*index)
        if (cs_word_is(text, strsep(&rest, "|")))
            return CS_DONE;
    return cs_complain(CS_BAD_INPUT, "--%s must be %s, not \"%s\"", option->spelling, option->value,
                       text);
}

static int read_value(cs_options *options, const struct option *option, const char *text) {
    void *field = field_of(options, option);
    if ((option->kind == FLAG) != !text)
        return cs_complain(CS_BAD_INPUT, text ? "--%s takes no value%s" : "--%s needs a value, %s",
                           option->spelling, option->value);
    options->given |= (uint64_t)1 << (option - table);
    switch (option->kind) {
    case FLAG:
        *(bool *)field = true;
        return CS_DONE;
    case TEXT:
        *(const char **)field = text;
        return CS_DONE;
    case MOMENT:
        return read_moment(option, text, field);
    case RATIO:
        return read_ratio(option, text, field);
    case CHOICE:
        return read_choice(option, text, field);
    case LIST:
        return add_word(field, text);
    default:
        return read_number(option, text, field);
    }
}

static const struct option *find(const char *argument) {
    const char *spellings[CS_OPTION_COUNT + 1] = {0};
    char name[48];
    const char *start = strcmp(argument, "-h") == 0 ? "help" : argument + strspn(argument, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    for (size_t i = 0; i < CS_OPTION_COUNT; i++)
        if (cs_word_is(name, spellings[i] = table[i].spelling))
            return &table[i];
    const char *nearest = cs_word_nearest(name, spellings);
    int shown = (int)strcspn(argument, "="); /* the value may be a token */
    if (nearest)
        cs_say("unknown option %.*s; did you mean --%s?", shown, argument, nearest);
    else
        cs_say("unknown option %.*s; see camsync --help", shown, argument);
    return NULL;
}

/* "-" is standard input, and "-1,0,2" a point. */
static bool is_option(const char *argument) {
    return argument[0] == '-' && !strchr("0123456789.", argument[1]);
}

static void fill_from_environment(const char **field, const char *variable, const char *otherwise) {
    const char *value = getenv(variable);
    if (!*field)
        *field = value && *value ? value : otherwise;
}

/* Moves `*at` to the last word that it uses. */
static int read_option(cs_options *options, char ***at) {
    const struct option *option = find(**at);
    if (!option)
        return CS_BAD_INPUT;
    const char *equals = strchr(**at, '=');
    if (equals || option->kind == FLAG || !(*at)[1])
        return read_value(options, option, equals ? equals + 1 : NULL);
    return read_value(options, option, *++*at);
}

int cs_options_read(cs_options *options, int argc, char **argv) {
    *options = (cs_options){
        .fps = 60, .aspect = 16.0 / 9, .delay = 0.1, .source = 1, .duration = INFINITY};
    int status = CS_DONE;
    bool only_words = false;
    for (char **at = argv + 1; at < argv + argc && *at && !status; at++) {
        if (!only_words && strcmp(*at, "--") == 0)
            only_words = true;
        else if (!only_words && is_option(*at))
            status = read_option(options, &at);
        else if (!options->command)
            options->command = *at;
        else
            status = add_word(&options->arguments, *at);
    }
    fill_from_environment(&options->server, "CAMSYNC_SERVER", "127.0.0.1:7470");
    fill_from_environment(&options->room, "CAMSYNC_ROOM", "default");
    fill_from_environment(&options->token, "CAMSYNC_TOKEN", NULL);
    return status;
}

void cs_options_free(cs_options *options) {
    free(options->arguments.word);
    for (const struct option *option = table; option < table + CS_OPTION_COUNT; option++)
        if (option->kind == LIST)
            free(((cs_words *)field_of(options, option))->word);
}

int cs_options_check(const cs_options *options, uint64_t allowed) {
    for (size_t i = 0; i < CS_OPTION_COUNT; i++)
        if ((options->given & ~allowed) >> i & 1)
            return cs_complain(CS_BAD_INPUT, "%s does not take --%s; see camsync %s --help",
                               options->command, table[i].spelling, options->command);
    return CS_DONE;
}

void cs_options_print_help(uint64_t shown) {
    for (size_t i = 0; i < CS_OPTION_COUNT; i++) {
        char usage[64];
        snprintf(usage, sizeof usage, "--%s %s", table[i].spelling, table[i].value);
        if (shown >> i & 1 && strlen(usage) > USAGE_WIDTH)
            printf("  %s\n  %*s %s\n", usage, USAGE_WIDTH, "", table[i].help);
        else if (shown >> i & 1)
            printf("  %-*s %s\n", USAGE_WIDTH, usage, table[i].help);
    }
}
