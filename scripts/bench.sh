#!/usr/bin/env bash
# Installs what the benchmarks compare with, and runs one of them.
# Usage: [PROFILE=dev] bench.sh [--bench NAME] ARGUMENT...; the arguments head each file in benches/.
# PROFILE=dev uses the equally optimised build that the tests have already made.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh
need_tools
pip install -q -r scripts/bench-requirements.txt
name=job
if [ "${1:-}" = --bench ]; then
  name=$2
  shift 2
fi
cargo run --locked --profile "${PROFILE:-release}" -q -- say 你好 --tts local -o target/hello.wav >/dev/null
cargo bench --locked --profile "${PROFILE:-release}" --bench "$name" -- "$@"
