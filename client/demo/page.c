#include "client/demo/page.h"

#include "client/cli/terminal.h"
#include "client/demo/scene.h"

#include <errno.h>
#include <string.h>

/* XML has no way to write U+FFFE or U+FFFF. */
static void put_escaped(FILE *file, const char *text) {
    for (; *text; text++)
        if (strchr("<>&\"", *text)) {
            fprintf(file, "&#%d;", *text);
        } else if (!strncmp(text, "\xef\xbf\xbe", 3) || !strncmp(text, "\xef\xbf\xbf", 3)) {
            fputc('?', file);
            text += 2;
        } else {
            fputc(*text, file);
        }
}

static int cannot_write(const cs_page *page) {
    return cs_complain(CS_FAILED, "cannot write %s: %s", page->path, strerror(errno));
}

int cs_page_open(cs_page *page, int width, int height, const char *title) {
    if (!(page->file = fopen(page->path, "w")))
        return cannot_write(page);
    fprintf(page->file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\" font-family=\"Helvetica,Arial,sans-serif\" "
            "stroke-linecap=\"round\" stroke-linejoin=\"round\">\n<title>",
            width, height, width, height);
    put_escaped(page->file, title);
    fprintf(page->file,
            "</title>\n<linearGradient id=\"sky\" x2=\"0\" y2=\"1\"><stop stop-color=\"#1b2447\"/>"
            "<stop offset=\".7\" stop-color=\"#4a4a86\"/></linearGradient>\n"
            "<rect x=\".5\" y=\".5\" width=\"%d\" height=\"%d\" rx=\"10\" fill=\"#0e1322\" "
            "stroke=\"#39425c\"/>\n",
            width - 1, height - 1);
    return CS_DONE;
}

int cs_page_close(cs_page *page) {
    fputs("</svg>\n", page->file);
    bool failed = ferror(page->file);
    return fclose(page->file) || failed ? cannot_write(page) : CS_DONE;
}

void cs_page_text(const cs_page *page, int x, int y, cs_style style, const char *text) {
    static const char *const looks[] = {
        [CS_TITLE] = "font-size=\"20\" font-weight=\"bold\" fill=\"#fff\"",
        [CS_HEADING] = "font-size=\"15\" font-weight=\"bold\" fill=\"#e9eefb\"",
        [CS_NOTE] = "font-size=\"14\" fill=\"#aab6d3\"",
        [CS_NOTE_RIGHT] = "font-size=\"14\" fill=\"#aab6d3\" text-anchor=\"end\"",
        [CS_ROW_LABEL] = "font-size=\"14\" fill=\"#e9eefb\" text-anchor=\"middle\""};
    fprintf(page->file, "<text transform=\"translate(%d %d)%s\" %s>", x, y,
            style == CS_ROW_LABEL ? " rotate(-90)" : "", looks[style]);
    put_escaped(page->file, text);
    fputs("</text>\n", page->file);
}

void cs_page_panel(const cs_page *page, int x, int y, const camsync_pose *pose) {
    fprintf(page->file,
            "<svg x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\">"
            "<rect width=\"%d\" height=\"%d\" fill=\"%s\"/>",
            x, y, CS_PANEL_WIDTH, CS_PANEL_HEIGHT, CS_CANVAS_WIDTH, CS_CANVAS_HEIGHT,
            CS_CANVAS_WIDTH, CS_CANVAS_HEIGHT, pose ? "url(#sky)" : "#161c30");
    if (pose) {
        cs_scene_draw(page->file, page->cast, page->extras, pose);
        fprintf(page->file,
                "<rect y=\"472\" width=\"200\" height=\"68\" fill=\"#0e1322\" opacity=\".75\"/>"
                "<text x=\"100\" y=\"523\" font-size=\"48\" fill=\"#e9eefb\" "
                "text-anchor=\"middle\">%.2f s</text>",
                pose->time);
    }
    fputs("</svg>\n", page->file);
}

/* Cut to about `length` letters, between two of them. */
static void shorten(const char *name, size_t length, char *text, size_t size) {
    size_t kept = strlen(name);
    bool cut = kept > length;
    for (kept = cut ? length - 1 : kept; (name[kept] & 0xc0) == 0x80;)
        kept--;
    snprintf(text, size, "%.*s%s", (int)kept, name, cut ? "\xe2\x80\xa6" : "");
}

void cs_page_legend(const cs_page *page, int x, int y, int width) {
    const int letter = 9, dot = 36; /* their widths */
    size_t longest = (size_t)((width / (int)(page->cast->people + 1) - dot) / letter);
    for (size_t i = 0; i <= page->cast->people; i++) {
        char name[CAMSYNC_NAME_SIZE + 3];
        shorten(page->cast->actors[i].name, longest, name, sizeof name);
        fprintf(page->file, "<circle cx=\"%d\" cy=\"%d\" r=\"5\" fill=\"%s\"/>", x + 5, y - 5,
                cs_scene_colour(page->cast, i));
        cs_page_text(page, x + 15, y, CS_NOTE, name);
        x += dot + letter * (int)strlen(name);
    }
}
