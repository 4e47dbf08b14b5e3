/* make_log SHEET: prints the log of a cue sheet, which is given as text. */
#include "client/formats/sheet.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    cs_buffer log = {0};
    cs_fault fault;
    if (argc != 2)
        return 2;
    if (cs_sheet_read((cs_bytes){(const uint8_t *)argv[1], strlen(argv[1])}, &log, &fault)) {
        fprintf(stderr, "%s\n", fault.error.text);
        return 1;
    }
    fwrite(log.data, 1, log.size, stdout);
    cs_buffer_free(&log);
    return 0;
}
