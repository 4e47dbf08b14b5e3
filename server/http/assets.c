#include "server/http/assets.h"

#include <string.h>

static const struct {
    const char *extension, *type;
} types[] = {{".html", "text/html; charset=utf-8"},
             {".js", "text/javascript; charset=utf-8"},
             {".css", "text/css; charset=utf-8"},
             {".txt", "text/plain; charset=utf-8"},
             {".json", "application/json"},
             {".map", "application/json"},
             {".wasm", "application/wasm"},
             {".svg", "image/svg+xml"},
             {".png", "image/png"},
             {".woff2", "font/woff2"}};

static const char no_console[] =
    "<!doctype html><html lang=en><meta charset=utf-8><title>camsync</title>\n"
    "<link rel=icon href=data:,>\n"
    "<h1>camsyncd is running</h1>\n"
    "<p>This build has no console. To add it, run <code>./run build</code> on a machine with\n"
    "Node.js and npm, and start the daemon again.\n"
    "<p>The rest works: <a href=healthz>/healthz</a>, <a href=metrics>/metrics</a>,\n"
    "<a href=api/rooms>/api/rooms</a>.\n";

static const char *type_of(const char *name) {
    const char *extension = strrchr(name, '.');
    for (size_t i = 0; extension && i < sizeof types / sizeof *types; i++)
        if (strcmp(extension, types[i].extension) == 0)
            return types[i].type;
    return "application/octet-stream";
}

bool cs_asset_serve(const char *path, cs_response *response) {
    const char *name = strcmp(path, "/") == 0 ? "index.html" : path + 1;
    const cs_asset *asset = cs_assets;
    while (asset->name && strcmp(asset->name, name) != 0)
        asset++;
    if (asset->name)
        response->fixed = (cs_bytes){asset->start, (uintptr_t)asset->end - (uintptr_t)asset->start};
    else if (strcmp(name, "index.html") == 0)
        response->fixed = (cs_bytes){(const uint8_t *)no_console, sizeof no_console - 1};
    else
        return false;
    response->status = 200;
    response->type = type_of(name);
    return true;
}
