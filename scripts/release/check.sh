#!/usr/bin/env bash
# Tries what scripts/release.sh built, as its users would. Needs root, for the chroot.
# Usage: [DECK=real.pptx] [PROFILE=dev] check.sh [linux|windows|install]...
# PROFILE=dev installs with the equally optimised dependencies that the tests have already built.
set -euo pipefail
cd "$(dirname "$0")/../.."
source scripts/setup.sh
need wine wine64 unzip ffmpeg gcc-mingw-w64-x86-64
project=$PWD
deck=$(realpath -m "${DECK:-../shared/decks/zh-cpp1.pptx}")
topic=宿舍用电安全
outline=$project/assets/examples/$topic.json
work=$(mktemp -d)
trap 'WINEPREFIX=$work/wine wineserver -k 2>/dev/null || true; rm -rf "$work"' EXIT
unset "${!ZHIKE_@}"

fail() { echo "FAILED: $*" >&2; exit 1; }

# The video decodes without an error and lasts at least this many seconds.
plays() {
  local seconds
  ffmpeg -v error -xerror -skip_frame nokey -i "$1" -f null - || fail "$1 does not decode"
  seconds=$(ffprobe -v error -show_entries format=duration -of csv=p=0 "$1")
  [ "${seconds%.*}" -ge "$2" ] || fail "$1 lasts only $seconds s"
  echo "ok: $(basename "$1"), $seconds s"
}

# x264 names its assembly functions nowhere in a stripped binary, but only they use these instructions.
has_assembly() {
  [ "$("$1" -d "$2" | grep -c -E 'vpsadbw|vphminposuw')" -gt 500 ] || fail "$2 lacks x264's assembly"
}

linux() {
  has_assembly objdump dist/zhike
  mkdir "$work/root"
  tar xf dist/zhike-offline-linux.tar -C "$work/root"
  cp "$outline" "$work/root/outline.json"
  env -i "$(command -v chroot)" "$work/root" /zhike/zhike lite $topic --outline /outline.json
  plays "$work/root/zhike_output/$topic/final/$topic.mp4" 200
}

windows() (
  local folder="$work/wine/drive_c/张老师's 课,1" library status
  has_assembly x86_64-w64-mingw32-objdump dist/zhike.exe
  export WINEPREFIX=$work/wine WINEDEBUG=-all LC_ALL=C.UTF-8
  wineboot -i >/dev/null 2>&1
  for library in $(x86_64-w64-mingw32-objdump -p dist/zhike.exe | awk '/DLL Name/ { print tolower($3) }'); do
    [[ $library = api-ms-win-* || -e $WINEPREFIX/drive_c/windows/system32/$library ]] || fail "zhike.exe needs $library"
  done
  mkdir "$folder" && cd "$folder"
  unzip -q "$project/dist/zhike-offline-windows.zip"
  zhike() { wine zhike/zhike.exe "$@"; }
  zhike check
  echo '{"title": "用电", "slides": [{"title": "用电安全", "script": "同学们好。今天讲220V的用电安全。"},
    {"title": "危险", "points": ["过载", "短路"], "script": "先说过载。再说短路的原因。"},
    {"title": "小结", "points": ["人走断电"], "script": "请记住人走断电。谢谢大家。"}]}' >大纲.json

  # The path is as Git Bash passes it.
  zhike lite 用电 --outline "/c/张老师's 课,1/大纲.json" --output 一次做完 --json | grep '"topic":"用电"' >/dev/null
  plays 一次做完/用电/final/用电.mp4 10

  wine zhike/zhike.exe lite 用电 --outline 大纲.json &
  until grep -qs '"video": true' zhike_output/用电/checkpoint.json; do sleep 0.05; done
  kill -9 $!
  wait $! || true
  [ ! -e zhike_output/用电/final/用电.mp4 ] || fail "the run ended before it was killed"
  zhike lite --resume
  cmp zhike_output/用电/final/用电.mp4 一次做完/用电/final/用电.mp4
  echo "ok: killed and resumed to the same bytes"

  # A player holds the video open as Windows programs do: others may read it, but not replace it.
  x86_64-w64-mingw32-gcc -municode -x c -o hold.exe - <<'C'
#include <windows.h>
int wmain(int count, wchar_t **words) {
  if (CreateFileW(words[1], GENERIC_READ, FILE_SHARE_READ, 0, OPEN_EXISTING, 0, 0) == INVALID_HANDLE_VALUE) return 1;
  CloseHandle(CreateFileW(L"held", GENERIC_WRITE, 0, 0, CREATE_ALWAYS, 0, 0));
  while (GetFileAttributesW(L"held") != INVALID_FILE_ATTRIBUTES) Sleep(50);
  return 0;
}
C
  wine hold.exe zhike_output/用电/final/用电.mp4 &
  until [ -e held ]; do sleep 0.05; done
  [[ $(zhike lite 用电 --theme 校园 --json || true) = *file_in_use*用电.mp4* ]] || fail "an open video was not named"
  rm held && wait $!
  [[ $(zhike lite --resume --json) = *'"slides":0}'* ]] || fail "work was lost to an open video"
  echo "ok: an open video is named, and the work is kept"

  status=0
  zhike pro 用电 --speed 1.1 --time-limit 1 --json | cat || status=$?
  [ $status = 6 ] || fail "--time-limit gave exit $status"
  zhike pro 用电 --resume --time-limit 300
  plays zhike_output/用电/final/用电.mp4 9

  # A name that Windows reserves, in a folder deeper than its old limit of 260 characters.
  zhike lite CON --outline 大纲.json --until slides --output "$(printf '很深的文件夹/%.0s' {1..45})" >/dev/null

  cp "$deck" 课件.pptx
  zhike basic --ppt 课件.pptx --until slides
  # Every slide is drawn and encoded, but only the first is spoken, to keep this short.
  python3 - <<'PYTHON'
import json, pathlib
file = pathlib.Path("zhike_output/课件/scripts.json")
scripts = json.loads(file.read_text())
for slide in scripts["slides"][1:]:
    slide["script"] = ""
file.write_text(json.dumps(scripts))
PYTHON
  zhike basic --resume
  plays zhike_output/课件/final/课件.mp4 10

  zhike skill install
  grep -q "C:/张老师" "$WINEPREFIX"/drive_c/users/*/.workbuddy/skills/zhike-lite/SKILL.md || fail "the skill lacks the program's path"
)

install() {
  local version
  export CARGO_TARGET_DIR=$project/target
  version=$(cargo pkgid | sed 's/.*[#@]//')
  # Cargo would otherwise install what it built from the checkout.
  cargo clean --package zhike --profile "${PROFILE:-release}"
  cargo install --locked --profile "${PROFILE:-release}" --git "file://$(realpath "$(git rev-parse --git-common-dir)")" --rev "$(git rev-parse HEAD)" --root "$work/from-git"
  cargo package --locked --no-verify
  tar xzf "target/package/zhike-$version.crate" -C "$work"
  cargo install --locked --profile "${PROFILE:-release}" --path "$work/zhike-$version" --root "$work/from-crate"
  rm -r "$work/zhike-$version"
  tar xf dist/zhike-offline-linux.tar -C "$work" zhike/models
  for route in from-git from-crate; do
    mkdir "$work/$route/empty"
    (cd "$work/$route/empty" && ZHIKE_HOME=$work/home ZHIKE_MODELS=$work/zhike/models ../bin/zhike lite $topic --outline "$outline" --yes)
    plays "$work/$route/empty/zhike_output/$topic/final/$topic.mp4" 200
  done
}

(cd dist && sha256sum --quiet -c SHA256SUMS)
[ $# -gt 0 ] || set -- linux windows install
for part in "$@"; do
  case $part in
  linux) linux ;;
  windows) windows ;;
  install) install ;;
  *) fail "no check is called $part" ;;
  esac
done
echo "passed: $*"
