#!/usr/bin/env bash
# scripts/fuzz.sh [SECONDS [TARGET...]]: coverage-guided fuzzing of h264, timing, markup and numbers.
# With SECONDS, each target searches for that long, going on from its corpus in target/fuzz. Without,
# each makes a fixed number of runs from its seeds alone, with a fixed random seed.
# An input that fails is printed, and saved in target/fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh

declare -A runs=([h264]=100000 [timing]=3000 [markup]=500 [numbers]=500)
seconds=${1:-}
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || targets=(h264 timing markup numbers)
# Optimising takes minutes, which only a long search repays.
level=${seconds:+1}
built=${CARGO_TARGET_DIR:-target}

# Only this package is built anew; its dependencies are those that the tests use.
RUSTC_WORKSPACE_WRAPPER=$PWD/fuzz/instrument.sh "${CARGO:-cargo}" build --locked --features fuzz --example fuzz \
  --config=profile.dev.package.zhike.{opt-level="${level:-0}",debug-assertions=true,overflow-checks=true}

status=0
for target in "${targets[@]}"; do
  corpus=$built/fuzz/$target
  length=("-max_total_time=$seconds")
  if [ -z "$seconds" ]; then
    corpus+=-fixed
    length=(-seed=1 "-runs=${runs[$target]}")
    rm -rf "$corpus"
  fi
  mkdir -p "$corpus"
  if ZHIKE_FUZZ_TARGET=$target ZHIKE_FUZZ_CORPUS=$corpus "$built/debug/examples/fuzz" "${length[@]}" \
    -max_len=600 -timeout=60 -reload=0 -artifact_prefix="$corpus-" "$corpus" 2>"$corpus.log"; then
    grep -E '^#[0-9]+\s+(INITED|DONE)' "$corpus.log" | sed "s/^/$target /"
  else
    grep -v '^#' "$corpus.log" | tail -n 60
    status=1
  fi
done
exit $status
