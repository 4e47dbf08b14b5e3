/* An SVG page of pictures and captions. It has its own background, so it reads on any other. */
#ifndef CS_DEMO_PAGE_H
#define CS_DEMO_PAGE_H

#include "client/demo/scene.h"

#include <stdio.h>

enum { CS_PANEL_WIDTH = 240, CS_PANEL_HEIGHT = 135, CS_PANEL_GAP = 8, CS_PAGE_MARGIN = 16 };

typedef enum { CS_TITLE, CS_HEADING, CS_NOTE, CS_NOTE_RIGHT, CS_ROW_LABEL } cs_style;

typedef struct cs_page {
    FILE *file;
    const char *path;
    const cs_cast *cast;
    cs_scene_extras extras; /* of the next panel */
} cs_page;

/* `page` comes with its path and cast. */
int cs_page_open(cs_page *page, int width, int height, const char *title);
int cs_page_close(cs_page *page);

void cs_page_text(const cs_page *page, int x, int y, cs_style style, const char *text);
/* What `pose` saw, stamped with its time; for NULL, an empty panel. */
void cs_page_panel(const cs_page *page, int x, int y, const camsync_pose *pose);
/* The cast's names and colours, within `width`. */
void cs_page_legend(const cs_page *page, int x, int y, int width);

#endif
