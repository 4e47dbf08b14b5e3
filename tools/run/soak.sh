# shellcheck shell=bash
# soak [N|--seed S]     simulate N shows (default 2000) and measure real sockets; or rerun one

first=$((RANDOM * 32768 + RANDOM)) count=2000
if [[ $# -eq 2 && $1 == --seed && $2 =~ ^[0-9]+$ ]]; then
    first=$2 count=1
elif [[ $# -eq 1 && $1 =~ ^[1-9][0-9]*$ ]]; then
    count=$1
elif [[ $# -gt 0 ]]; then
    echo "usage: ./run soak [NUMBER_OF_SHOWS | --seed SEED]" >&2
    exit 2
fi

need libcmocka-dev python3
compile build -DCMAKE_BUILD_TYPE=Release -DCAMSYNC_TESTS=ON
echo "Simulating $count shows from seed $first" >&2
"$ROOT/build/tests/sim_soak" "$first" "$count"
[[ ${1-} != --seed ]] || exit 0
for area in clock delivery holds outages crowds feed_load; do
    "$ROOT/build/tests/sim_$area"
done
echo "Measuring over real sockets, for about 4 minutes" >&2
"$PYTHON" "$ROOT/tests/client/measure_network.py"
