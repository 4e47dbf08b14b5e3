# shellcheck shell=bash
# lint [FILE.c]...      check formatting, static analysis, types and generated files

need git clang-format clang-tidy shellcheck flake8 mypy libcmocka-dev libsdl2-dev
compile build -DCAMSYNC_TESTS=ON -DCAMSYNC_WERROR=ON
cd "$ROOT" || exit

# A file that the native build leaves out is analysed with the flags of its neighbours.
check_c() {
    clang-format --dry-run -Werror "$@"
    printf '%s\n' "$@" | { grep -E '\.c(pp)?$' || true; } |
        xargs -r -P "$(nproc)" -n 1 clang-tidy -p build --quiet 2>&1 |
        { grep -v 'warnings\? generated' || true; }
}

if [[ $# -gt 0 ]]; then
    check_c "$@"
    exit
fi
mapfile -t sources < <(git ls-files '*.c' '*.cpp' '*.h')
check_c "${sources[@]}"
git ls-files run .ci/run '*.sh' | xargs shellcheck -x
git ls-files '*.py' | xargs "$PYTHON" -m flake8
"$PYTHON" -m mypy --strict tools
"$PYTHON" -m mypy --strict client/examples/openarena
"$PYTHON" tools/generate.py --check
for extra in tools/lint/*.sh; do
    # shellcheck disable=SC1090
    [[ ! -f $extra ]] || source "$extra"
done
