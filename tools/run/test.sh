# shellcheck shell=bash
# test [--all|--sanitize]  run the tests; with the slow ones; or under ASan and UBSan

folder=build options=(-DCMAKE_BUILD_TYPE=Release) lists=(packages.txt) chosen="not slow"
case ${1-} in
"") ;;
--all)
    "$ROOT/tools/console.sh"
    lists+=(packages-slow.txt) chosen="" options+=(-DCAMSYNC_CONSOLE_DIR="$ROOT/build/console")
    ;;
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
CAMSYNC_BUILD=$ROOT/$folder "$PYTHON" -m pytest -q -rsfE -n 4 -m "$chosen" "$ROOT/tests"
