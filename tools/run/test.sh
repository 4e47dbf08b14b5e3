# shellcheck shell=bash
# test [--all|--sanitize]  run the tests; with the slow ones; or under ASan and UBSan

folder=build options=(-DCMAKE_BUILD_TYPE=Release) suites=("$ROOT/tests/e2e")
case ${1-} in
"") ;;
--all)
    "$ROOT/tools/console.sh"
    suites+=("$ROOT/tests/slow") options+=(-DCAMSYNC_CONSOLE_DIR="$ROOT/build/console")
    ;;
--sanitize) folder=build-sanitize options=(-DCMAKE_BUILD_TYPE=Debug -DCAMSYNC_SANITIZE=ON) ;;
*)
    echo "./run test: unknown option $1" >&2
    exit 2
    ;;
esac

# A suite's packages.txt lists the Debian packages that it needs.
for suite in "${suites[@]}"; do
    mapfile -t packages < <(grep -v '^#' "$suite/packages.txt" | xargs -n1)
    need "${packages[@]}"
done
[[ ${1-} != --all ]] || command -v npm >/dev/null || need nodejs npm
compile "$folder" "${options[@]}" -DCAMSYNC_TESTS=ON -DCAMSYNC_WERROR=ON
ctest --test-dir "$ROOT/$folder" --output-on-failure -j "$(nproc)"
# Most of these tests wait on real time, so more of them run than there are cores.
CAMSYNC_BUILD=$ROOT/$folder "$PYTHON" -m pytest -q -rsfE -n 4 "${suites[@]}"
