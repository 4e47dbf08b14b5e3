# shellcheck shell=bash
# test [--all|--sanitize|--game|--godot4|--debian13]  the tests; with the slow ones; under ASan and UBSan; in OpenArena; in Godot 4; on Debian 13

folder=build options=(-DCMAKE_BUILD_TYPE=Release) lists=(packages.txt) chosen="not slow"
case ${1-} in
"") ;;
--all)
    "$ROOT/tools/console.sh"
    lists+=(packages-slow.txt) chosen="" options+=(-DCAMSYNC_CONSOLE_DIR="$ROOT/build/console")
    ;;
--game)
    need openarena xvfb libgl1-mesa-dri chromium chromium-driver python3-selenium python3-pytest
    "$ROOT/tools/console.sh"
    compile build -DCMAKE_BUILD_TYPE=Release -DCAMSYNC_CONSOLE_DIR="$ROOT/build/console"
    CAMSYNC_BUILD=$ROOT/build exec "$PYTHON" -m pytest -qs "$ROOT/tests/openarena"
    ;;
--godot4)
    need python3-pytest binutils
    compile build -DCMAKE_BUILD_TYPE=Release
    CAMSYNC_BUILD=$ROOT/build exec "$PYTHON" -m pytest -q -rsfE "$ROOT/tests/godot4"
    ;;
--debian13) exec "$ROOT/tests/install/debian13.sh" ;;
--sanitize) folder=build-sanitize options=(-DCMAKE_BUILD_TYPE=Debug -DCAMSYNC_SANITIZE=ON) ;;
*)
    echo "./run test: unknown option $1" >&2
    exit 2
    ;;
esac

for list in "${lists[@]}"; do
    mapfile -t packages < <(grep -v '^#' "$ROOT/tests/$list" | xargs -n1)
    need "${packages[@]}"
done
[[ ${1-} != --all ]] || command -v npm >/dev/null || need nodejs npm
compile "$folder" "${options[@]}" -DCAMSYNC_TESTS=ON -DCAMSYNC_WERROR=ON
ctest --test-dir "$ROOT/$folder" --output-on-failure -j "$(nproc)"
# Most of these tests wait on real time, so more of them run than there are cores.
CAMSYNC_BUILD=$ROOT/$folder "$PYTHON" -m pytest -q -rsfE -n 4 -m "$chosen" \
    --ignore "$ROOT/tests/openarena" "$ROOT/tests"
[[ ${1-} != --all ]] || "$ROOT/tests/install/debian13.sh"
