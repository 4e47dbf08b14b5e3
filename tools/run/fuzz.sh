# shellcheck shell=bash
# fuzz [SECONDS|--quick] [TARGET]...  fuzz each parser under ASan and UBSan, 300 s each by default

limit=-max_total_time=300 folder=$ROOT/build-fuzz corpus=corpus
if [[ ${1-} == --quick ]]; then
    limit="-runs=4000 -seed=1" corpus=quick
    rm -rf "${folder:?}/$corpus"
    shift
elif [[ ${1-} =~ ^[0-9]+$ ]]; then
    limit=-max_total_time=$1
    shift
fi

need clang-14 libclang-rt-14-dev llvm-14 libcmocka-dev
configure build-fuzz -DCMAKE_C_COMPILER=clang-14 -DCMAKE_BUILD_TYPE=Debug -DCAMSYNC_SANITIZE=ON \
    -DCAMSYNC_TESTS=ON -DCMAKE_C_FLAGS=-fsanitize=fuzzer-no-link \
    -DCMAKE_CXX_COMPILER=clang++-14 -DCMAKE_CXX_FLAGS=-fsanitize=fuzzer-no-link
cmake --build "$folder" --target fuzzer >&2
targets=("$@")
[[ $# -gt 0 ]] || mapfile -t targets < <("$folder/bin/fuzzer")

for target in "${targets[@]}"; do
    mkdir -p "$folder/$corpus/$target"
    # shellcheck disable=SC2086
    if ! FUZZ_TARGET=$target FUZZ_SAMPLE=$folder/$corpus/$target/sample "$folder/bin/fuzzer" $limit \
        -max_len=4096 -timeout=60 -artifact_prefix="$folder/$target-" "$folder/$corpus/$target" \
        2>"$folder/$target.log"; then
        tail -n 60 "$folder/$target.log" >&2
        echo "Run it again: FUZZ_TARGET=$target build-fuzz/bin/fuzzer FILE" >&2
        exit 1
    fi
    echo "$target: $(grep '^Done' "$folder/$target.log"), $(grep -o 'cov: [0-9]*' "$folder/$target.log" | tail -n 1)"
done
