#include "client/formats/tempo.h"

#include "proto/json/parse.h"

#include <json-c/json.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    TEMPO,
    BEATS_PER_BAR,
    BAR,
    BEAT,
    BLEND_BEATS,
    MUSICAL_KEYS,
    TIME = MUSICAL_KEYS,
    BLEND,
    KEYS
};
static const char *const keys[] = {"tempo", "beats_per_bar", "bar", "beat", "blend_beats",
                                   "t",     "blend",         NULL};
static const double lowest[KEYS] = {1, 1, 1, 1, 0, 0, 0};
static const double highest[KEYS] = {10000, 1000, 1e7, 1001, 1e6, 4e9, 86400};

/* One line, with the keys above taken out of its object. */
typedef struct musical_line {
    json_object *rest;
    bool is_musical;
    double number[KEYS]; /* NaN for a key that it lacks */
} musical_line;

/* The bars from `bar` to the next section's. */
typedef struct section {
    double bar, tempo, beats_per_bar;
    double start, beats_before; /* seconds, and beats since bar 1 */
    size_t line;
} section;

typedef struct tempo_map {
    section *sections;
    size_t count;
} tempo_map;

/* Spares the many sheets that have no tempo a second parse. */
static bool may_be_musical(cs_bytes line) {
    for (size_t i = 0; i + 3 <= line.size; i++) {
        char word[3] = {line.data[i] | ' ', line.data[i + 1] | ' ', line.data[i + 2] | ' '};
        if (!memcmp(word, "tem", 3) || !memcmp(word, "bar", 3) || !memcmp(word, "bea", 3))
            return true;
    }
    return false;
}

static int take_number(musical_line *line, int key, const char *spelling, json_object *value,
                       cs_error *error) {
    double *number = &line->number[key];
    if (!isnan(*number))
        return cs_fail(error, CS_E_INVALID, "\"%s\" is given twice", keys[key]);
    if (cs_json_number(value, keys[key], number, error))
        return CS_E_INVALID;
    if (*number < lowest[key] || *number > highest[key])
        return cs_fail(error, CS_E_INVALID, "%s %.15g is out of range: %.15g to %.15g", keys[key],
                       *number, lowest[key], highest[key]);
    if (key == BAR && *number != floor(*number))
        return cs_fail(error, CS_E_INVALID, "bar must be a whole number; \"beat\" goes within it");
    json_object_object_del(line->rest, spelling);
    return CS_OK;
}

static int take_numbers(musical_line *line, cs_error *error) {
    int status = CS_OK;
    json_object_object_foreach(line->rest, spelling, value) {
        int key = cs_word_find(spelling, keys, "", NULL);
        if (key >= 0 && !status)
            status = take_number(line, key, spelling, value, error);
    }
    return status;
}

/* Release `line->rest` whatever this returns. Broken JSON is left for the sheet's reader. */
static int read_line(cs_bytes text, musical_line *line, cs_error *error) {
    *line = (musical_line){0};
    for (int key = 0; key < KEYS; key++)
        line->number[key] = NAN;
    if (!may_be_musical(text) || cs_json_parse(text, &line->rest, error))
        return CS_OK;
    json_object_iter member;
    json_object_object_foreachC(line->rest, member) {
        int key = cs_word_find(member.key, keys, "", NULL);
        line->is_musical |= key >= 0 && key < MUSICAL_KEYS;
    }
    return line->is_musical ? take_numbers(line, error) : CS_OK;
}

static bool has(const musical_line *line, int key) {
    return !isnan(line->number[key]);
}

static bool is_tempo(const musical_line *line) {
    return has(line, TEMPO) || has(line, BEATS_PER_BAR);
}

/* The map ---------------------------------------------------------------------------------------*/

static int add_section(const musical_line *line, cs_buffer *sections, cs_fault *fault) {
    const double *number = line->number;
    section added = {has(line, BAR) ? number[BAR] : 1,
                     number[TEMPO],
                     number[BEATS_PER_BAR],
                     has(line, TIME) ? number[TIME] : 0,
                     0,
                     fault->line};
    if (json_object_object_length(line->rest) || has(line, BEAT) || has(line, BLEND_BEATS) ||
        has(line, BLEND))
        return cs_fail(
            &fault->error, CS_E_INVALID,
            "a tempo has a line to itself, with only \"beats_per_bar\" and \"bar\" or \"t\"");
    if (added.bar > 1 && has(line, TIME))
        return cs_fail(&fault->error, CS_E_INVALID,
                       "only the tempo of bar 1 takes \"t\"; a later one starts with its bar");
    cs_write_raw(sections, &added, sizeof added);
    return sections->failed ? cs_fail_memory(&fault->error) : CS_OK;
}

static int by_bar(const void *left, const void *right) {
    const section *a = left, *b = right;
    if (a->bar != b->bar)
        return a->bar < b->bar ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

static int join_sections(tempo_map map, cs_fault *fault) {
    qsort(map.sections, map.count, sizeof *map.sections, by_bar);
    section *first = map.sections;
    fault->line = first->line;
    if (first->bar != 1 || isnan(first->tempo))
        return cs_fail(&fault->error, CS_E_INVALID, "bar 1 needs a tempo, such as {\"tempo\":120}");
    first->beats_per_bar = isnan(first->beats_per_bar) ? 4 : first->beats_per_bar;
    for (section *s = first + 1; s < first + map.count; s++) {
        double beats = (s->bar - s[-1].bar) * s[-1].beats_per_bar;
        fault->line = s->line;
        if (s->bar == s[-1].bar)
            return cs_fail(&fault->error, CS_E_INVALID,
                           "bar %.0f has a tempo already; a later one needs its \"bar\"", s->bar);
        s->tempo = isnan(s->tempo) ? s[-1].tempo : s->tempo;
        s->beats_per_bar = isnan(s->beats_per_bar) ? s[-1].beats_per_bar : s->beats_per_bar;
        s->beats_before = s[-1].beats_before + beats;
        s->start = s[-1].start + beats * 60 / s[-1].tempo;
    }
    return CS_OK;
}

static int find_sections(cs_bytes text, cs_buffer *sections, bool *musical, cs_fault *fault) {
    cs_lines lines;
    cs_bytes bytes;
    int status = cs_lines_open(&lines, text, fault);
    while (!status && (status = cs_lines_next(&lines, &bytes, fault)) > 0) {
        musical_line line;
        status = read_line(bytes, &line, &fault->error);
        if (!status && is_tempo(&line))
            status = add_section(&line, sections, fault);
        *musical |= line.is_musical;
        json_object_put(line.rest);
    }
    return status;
}

/* The last section whose field at `offset` is no more than `value`, or the first. */
static const section *section_at(tempo_map map, size_t offset, double value) {
    size_t low = 0, high = map.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        double field;
        memcpy(&field, (const char *)&map.sections[middle] + offset, sizeof field);
        *(field <= value ? &low : &high) = middle;
    }
    return &map.sections[low];
}

static double seconds_at(tempo_map map, double beats) {
    const section *s = section_at(map, offsetof(section, beats_before), beats);
    return s->start + (beats - s->beats_before) * 60 / s->tempo;
}

/* Cues ------------------------------------------------------------------------------------------*/

/* Counted from the start of bar 1. */
static int find_beats(tempo_map map, const musical_line *line, double *beats, cs_error *error) {
    const double *number = line->number;
    if (has(line, BAR) == has(line, TIME) || (has(line, BEAT) && !has(line, BAR)))
        return cs_fail(error, CS_E_INVALID, "give a cue either \"t\", or \"bar\" and its \"beat\"");
    if (has(line, TIME)) {
        const section *s = section_at(map, offsetof(section, start), number[TIME]);
        *beats = s->beats_before + (number[TIME] - s->start) * s->tempo / 60;
        return CS_OK;
    }
    const section *s = section_at(map, offsetof(section, bar), number[BAR]);
    double within = has(line, BEAT) ? number[BEAT] - 1 : 0;
    if (within >= s->beats_per_bar)
        return cs_fail(error, CS_E_INVALID, "there is no beat %g in bar %.0f, which has %g",
                       number[BEAT], number[BAR], s->beats_per_bar);
    *beats = s->beats_before + (number[BAR] - s->bar) * s->beats_per_bar + within;
    return CS_OK;
}

static bool put_number(json_object *object, const char *key, double number) {
    json_object *value = json_object_new_double(number);
    if (value && json_object_object_add(object, key, value) == 0)
        return true;
    json_object_put(value);
    return false;
}

static int write_cue(tempo_map map, const musical_line *line, cs_buffer *timed, cs_error *error) {
    double beats;
    if (!map.count)
        return cs_fail(error, CS_E_INVALID,
                       "bars and beats need a line that sets the tempo, such as {\"tempo\":120}");
    if (has(line, BLEND) && has(line, BLEND_BEATS))
        return cs_fail(error, CS_E_INVALID, "give \"blend\" or \"blend_beats\", not both");
    if (find_beats(map, line, &beats, error))
        return CS_E_INVALID;
    double time = has(line, TIME) ? line->number[TIME] : seconds_at(map, beats);
    double blend = has(line, BLEND_BEATS)
                       ? fmax(seconds_at(map, beats + line->number[BLEND_BEATS]) - time, 0)
                       : line->number[BLEND];
    bool kept = put_number(line->rest, "t", time) &&
                (isnan(blend) || put_number(line->rest, "blend", blend));
    const char *text =
        kept ? json_object_to_json_string_ext(line->rest, JSON_C_TO_STRING_PLAIN) : NULL;
    if (!text)
        return cs_fail_memory(error);
    cs_write_raw(timed, text, strlen(text));
    return CS_OK;
}

static int write_lines(cs_bytes text, tempo_map map, cs_buffer *timed, cs_fault *fault) {
    cs_lines lines;
    cs_bytes bytes;
    size_t number = 1;
    int status = cs_lines_open(&lines, text, fault);
    while (!status && (status = cs_lines_next(&lines, &bytes, fault)) > 0) {
        musical_line line;
        for (; number < lines.number; number++)
            cs_write_raw(timed, "\n", 1);
        status = read_line(bytes, &line, &fault->error);
        if (!line.is_musical)
            cs_write_raw(timed, bytes.data, bytes.size);
        else if (!status && !is_tempo(&line))
            status = write_cue(map, &line, timed, &fault->error);
        json_object_put(line.rest);
    }
    cs_write_raw(timed, "\n", 1);
    return !status && timed->failed ? cs_fail_memory(&fault->error) : status;
}

int cs_tempo_expand(cs_bytes text, cs_buffer *timed, cs_fault *fault) {
    cs_buffer sections = {0};
    bool musical = false;
    int status = find_sections(text, &sections, &musical, fault);
    tempo_map map = {(section *)(void *)sections.data, sections.size / sizeof(section)};
    if (!status && map.count)
        status = join_sections(map, fault);
    if (!status && musical)
        status = write_lines(text, map, timed, fault);
    cs_buffer_free(&sections);
    return status;
}
