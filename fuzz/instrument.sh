#!/usr/bin/env bash
# Stands between cargo and rustc for this package alone, and adds the counters that guide libFuzzer.
# A build script is left as it is: it does not link libFuzzer.
[ "${CARGO_CRATE_NAME:-build_script_build}" != build_script_build ] || exec "$@"
exec "$@" -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-{level=3,inline-8bit-counters,pc-table,trace-compares}
