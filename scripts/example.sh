#!/usr/bin/env bash
# Installs what is missing, builds zhike, and makes the example lesson's video.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh
cargo run --locked -- lite 宿舍用电安全 --outline assets/examples/宿舍用电安全.json --yes
