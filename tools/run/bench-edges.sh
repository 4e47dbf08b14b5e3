# shellcheck shell=bash
# bench-edges           measure the hop through NATS, and the origin's work beside the edges' viewers
need nats-server python3
compile build -DCMAKE_BUILD_TYPE=Release
PYTHONPATH=$ROOT/tests/support "$PYTHON" "$ROOT/tests/edges/measure_edges.py"
