#!/usr/bin/env bash
# Checks the chat client against a real llama-server on loopback.
#
# Usage: scripts/check-llama.sh ZHIKE MODEL.gguf
# Needs llama-server on PATH (conda-forge's llama.cpp). scripts/smollm_to_gguf.py makes a model that
# is small enough for any machine. It knows no Chinese, so this proves the protocol and the refusals,
# not the lessons.
set -euo pipefail

zhike=${1:?the zhike binary}
model=${2:?a GGUF file}
port=${PORT:-18080}
url=http://127.0.0.1:$port/v1
work=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$work"' EXIT
export ZHIKE_HOME=$work/home ZHIKE_LLM_KEY=local-test-key

serve() {
    if [ -n "$server" ]; then
        kill "$server"
        wait "$server" || true
    fi
    llama-server -m "$model" --host 127.0.0.1 --port "$port" --api-key "$ZHIKE_LLM_KEY" \
        --threads 1 --parallel 1 --seed 1 "$@" >"$work/server.log" 2>&1 &
    server=$!
    curl -sf --noproxy '*' --retry 60 --retry-delay 1 --retry-all-errors -o /dev/null \
        "http://127.0.0.1:$port/health"
}

# expect WHAT PATTERN ARGUMENT...: the JSON that zhike prints must match the pattern.
expect() {
    local what=$1 pattern=$2 result
    shift 2
    result=$("$zhike" "$@" --llm llamacpp --llm-url "$url" --json 2>/dev/null) || true
    grep -Eq "$pattern" <<<"$result" || { echo "FAILED: $what: $result" >&2; exit 1; }
    echo "ok: $what"
}

lesson=(lite 用电安全 --minutes 1 --until outline --output "$work/lessons")

serve --ctx-size 1024
expect "the model is found and answers" '^\{"ok": ?true' config
ZHIKE_LLM_KEY=wrong expect "a wrong key is named" '"chat_key"' "${lesson[@]}"
expect "a short context is named" '"chat_context"' "${lesson[@]}"

serve --ctx-size 8192 --n-predict 64
expect "a cut-off plan is repaired once, then refused" '"chat_bad_reply"' "${lesson[@]}"
[ ! -e "$work/lessons/用电安全/outline.json" ]
[ "$(grep -c 'total time' "$work/server.log")" -eq 2 ]
echo "ok: two requests, and no outline saved"
