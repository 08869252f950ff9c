#!/bin/bash
# Rebuilds assets/voices: the style vectors that voices.json names, and their licence, from the
# npm package of Kokoro's author.
set -euo pipefail
voices=$(cd "$(dirname "$0")/../assets/voices" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
tar -xzf "$(npm pack --silent kokoro-js@1.2.1)"
rm -f "$voices"/*.bin
grep -o '"name": "[a-z_]*"' "$voices/voices.json" | cut -d'"' -f4 | while read -r name; do
    install -m 644 "package/voices/$name.bin" "$voices/"
done
install -m 644 package/LICENSE "$voices/LICENSE"
