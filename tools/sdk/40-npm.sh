# shellcheck shell=bash
# camsync-VERSION.tgz: the npm package.
# shellcheck source=tools/web.sh
source "$ROOT/tools/web.sh"

build_web
build_web_types
packed=$(mktemp -d)
cp -r "$WEB/package.json" "$WEB/dist" "$ROOT/LICENSE" "$packed"
cp "$ROOT/docs/web.md" "$packed/README.md"
(
    cd "$packed" || exit
    npm pkg set "version=$VERSION"
    npm pkg delete devDependencies
    npm pack --loglevel=error --pack-destination "$SDK" >/dev/null
)
rm -rf "$packed"
