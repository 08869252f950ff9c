#!/usr/bin/env bash
# Installs what the tests need and runs them. Arguments go to `cargo test`.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh
need_tools
cargo test --locked --no-fail-fast "$@"
