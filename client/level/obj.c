#include "client/level/obj.h"

#include "client/level/polygon.h"
#include "proto/text.h"

#include <stdlib.h>
#include <string.h>

enum { WORD_SIZE = 128 };

typedef struct reader {
    const uint8_t *at, *end;
    unsigned line;
    char word[WORD_SIZE];
    uint32_t vertices_passed; /* a negative index counts back from here */
    cs_polygon face;
    cs_triangles *mesh;
    cs_error *error;
} reader;

/* Words and lines -------------------------------------------------------------------------------*/

static bool starts_with(const uint8_t *at, const uint8_t *end, const char *text) {
    return (size_t)(end - at) >= strlen(text) && memcmp(at, text, strlen(text)) == 0;
}

static bool is_line_end(uint8_t c) {
    return c == '\n' || c == '\r';
}

static void pass_line_end(reader *r) {
    r->at += starts_with(r->at, r->end, "\r\n") ? 2 : 1;
    r->line++;
}

/* The size of the space here, or 0. A no-break space and a byte order mark count as spaces, as
 * does the mark with which DOS ends a file. */
static size_t space_size(const reader *r) {
    if (*r->at < 0x80)
        return *r->at == ' ' || *r->at == '\t' || *r->at == 0x1a;
    if (starts_with(r->at, r->end, "\xc2\xa0"))
        return 2;
    return starts_with(r->at, r->end, "\xef\xbb\xbf") ? 3 : 0;
}

/* A backslash at the end of a line joins the next line to it. */
static bool at_continuation(const reader *r) {
    return *r->at == '\\' && r->at + 1 < r->end && is_line_end(r->at[1]);
}

static bool at_statement_end(const reader *r) {
    return r->at == r->end || is_line_end(*r->at) || *r->at == '#';
}

/* False at the end of the statement. A word that is too long ends in "...", and is no number. */
static bool next_word(reader *r) {
    while (r->at < r->end && (space_size(r) || at_continuation(r))) {
        bool joins = at_continuation(r);
        r->at += joins ? 1 : space_size(r);
        if (joins)
            pass_line_end(r);
    }
    size_t size = 0;
    for (; !at_statement_end(r) && !space_size(r) && !at_continuation(r); r->at++)
        if (size < WORD_SIZE - 1)
            r->word[size++] = *r->at ? (char)*r->at : '?';
    r->word[size] = '\0';
    if (size == WORD_SIZE - 1)
        memcpy(r->word + size - 3, "...", 3);
    return size > 0;
}

static void next_line(reader *r) {
    while (r->at < r->end && !is_line_end(*r->at))
        r->at++;
    if (r->at < r->end)
        pass_line_end(r);
}

static int skip_statement(reader *r) {
    while (next_word(r))
        continue;
    return CS_OK;
}

/* Statements ------------------------------------------------------------------------------------*/

/* A weight or a colour may follow the position. */
static int read_vertex(reader *r) {
    double xyz[3];
    for (int i = 0; i < 3; i++) {
        if (!next_word(r))
            return cs_fail(r->error, CS_E_INVALID, "a vertex needs x, y and z, but has %d of them",
                           i);
        if (!cs_parse_number(r->word, &xyz[i]))
            return cs_fail(r->error, CS_E_INVALID, "\"%.40s\" is not a number%s", r->word,
                           strchr(r->word, ',') ? "; OBJ has decimal points, and no commas" : "");
    }
    skip_statement(r);
    return cs_triangles_add_vertex(r->mesh, cs_vec_from(xyz), r->error);
}

/* A corner is VERTEX, VERTEX/TEXTURE, VERTEX//NORMAL or VERTEX/TEXTURE/NORMAL. */
static int read_corner(reader *r, uint32_t *vertex) {
    r->word[strcspn(r->word, "/")] = '\0';
    bool backward = r->word[0] == '-';
    uint64_t number, count = backward ? r->vertices_passed : r->mesh->vertex_count;
    if (!cs_parse_id(r->word + backward, &number) || number == 0)
        return cs_fail(r->error, CS_E_INVALID,
                       "\"%.40s\" is not the number of a vertex; the first is 1", r->word);
    if (number > count)
        return cs_fail(r->error, CS_E_INVALID, "a face uses vertex %.40s, but there are only %u%s",
                       r->word, (unsigned)count, backward ? " before it" : "");
    *vertex = (uint32_t)(backward ? count - number : number - 1);
    return CS_OK;
}

static int read_face(reader *r) {
    cs_polygon *face = &r->face;
    for (face->count = 0; next_word(r); face->count++) {
        if (face->count == CS_POLYGON_CORNERS_MAX)
            return cs_fail(r->error, CS_E_LIMIT, "a face may have at most %d corners",
                           CS_POLYGON_CORNERS_MAX);
        int result = read_corner(r, &face->corners[face->count]);
        if (result)
            return result;
    }
    if (face->count < 3)
        return cs_fail(r->error, CS_E_INVALID, "a face needs 3 corners or more, but has %u",
                       (unsigned)face->count);
    return cs_polygon_add_to(face, r->mesh, r->error);
}

static bool is_keyword(const reader *r, char letter) {
    return (r->word[0] | 0x20) == letter && !r->word[1];
}

static bool makes_no_wall(const char *keyword) {
    static const char *const keywords[] = {
        "vn",     "vt",    "g",    "o",     "s",        "usemtl",  "mtllib",     "l",
        "p",      "vp",    "vc",   "mg",    "lod",      "bevel",   "usemap",     "maplib",
        "cstype", "deg",   "curv", "curv2", "parm",     "end",     "shadow_obj", "trace_obj",
        "ctech",  "stech", "bmat", "step",  "c_interp", "d_interp"};
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++)
        if (cs_word_is(keyword, keywords[i]))
            return true;
    return false;
}

static int vertex_pass(reader *r) {
    if (is_keyword(r, 'v'))
        return read_vertex(r);
    if (is_keyword(r, 'f') || makes_no_wall(r->word))
        return skip_statement(r);
    if (cs_word_is(r->word, "surf"))
        return cs_fail(r->error, CS_E_INVALID,
                       "free-form surfaces are not read; export them as polygons");
    return cs_fail(r->error, CS_E_INVALID, "\"%.40s\" is not a statement of an OBJ file", r->word);
}

static int face_pass(reader *r) {
    r->vertices_passed += is_keyword(r, 'v');
    return is_keyword(r, 'f') ? read_face(r) : skip_statement(r);
}

static int read_lines(reader *r, const uint8_t *text, int (*read_statement)(reader *)) {
    for (r->at = text, r->line = 1; r->at < r->end; next_line(r)) {
        int result = next_word(r) ? read_statement(r) : CS_OK;
        if (result)
            return cs_fail(r->error, result, "line %u: %s", r->line, r->error->text);
    }
    return CS_OK;
}

static int read_text(const uint8_t *text, size_t size, cs_triangles *mesh, cs_error *error) {
    reader r = {.end = text + size, .mesh = mesh, .error = error};
    int result = read_lines(&r, text, vertex_pass);
    return result ? result : read_lines(&r, text, face_pass);
}

/* All that matters in the file is ASCII, so any other character of UTF-16 becomes '?'. */
static int read_utf16(const uint8_t *data, size_t size, cs_triangles *mesh, cs_error *error) {
    size_t count = size / 2 - 1, low = data[0] == 0xfe;
    uint8_t *text = calloc(count + 1, 1);
    if (!text)
        return cs_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *unit = data + 2 + 2 * i;
        text[i] = unit[!low] || unit[low] >= 0x80 ? '?' : unit[low];
    }
    int result = read_text(text, count, mesh, error);
    free(text);
    return result;
}

int cs_obj_read(const uint8_t *data, size_t size, cs_triangles *mesh, cs_error *error) {
    const uint8_t *end = data + size;
    if (starts_with(data, end, "glTF") || starts_with(data, end, "{"))
        return cs_fail(error, CS_E_INVALID,
                       "this looks like glTF, but only OBJ is read here; the camsync command and "
                       "the console read both");
    if (starts_with(data, end, "\xff\xfe") || starts_with(data, end, "\xfe\xff"))
        return read_utf16(data, size, mesh, error);
    return read_text(data, size, mesh, error);
}
