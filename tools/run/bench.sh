# shellcheck shell=bash
# bench [--quick] [ROW]...  measure camsync beside NATS, Colyseus and streaming; --help lists the rows

need git libcmocka-dev nats-server libnats-dev valgrind iproute2 util-linux python3-matplotlib
# shellcheck source=tests/bench/node/install.sh
source "$ROOT/tests/bench/node/install.sh"
configure build -DCMAKE_BUILD_TYPE=Release -DCAMSYNC_TESTS=ON
cmake --build "$ROOT/build" --target bench >&2
"$PYTHON" "$ROOT/tests/bench/driver" "$@"
