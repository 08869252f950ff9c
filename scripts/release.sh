#!/usr/bin/env bash
# Builds everything that a teacher downloads into dist/, on Debian 12 (x86-64).
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh
need nasm gcc-mingw-w64-x86-64 dpkg-dev zip python3
work=$PWD/target/dist
limit=80000000

linux=$(scripts/release/binaries.sh linux)
windows=$(scripts/release/binaries.sh windows)
for binary in "$linux" "$windows"; do
  [ "$(stat -c %s "$binary")" -le $limit ] || { echo "$binary is larger than $limit bytes" >&2; exit 1; }
done
rm -rf dist "$work/bundle"
mkdir -p dist "$work/bundle/zhike/models"
cp "$linux" "$windows" LICENSE dist/
python3 scripts/release/licences.py "$work/sources" >dist/THIRD-PARTY.txt
"$linux" skill package --output dist
# The GPL asks for the source of what is linked in.
(cd "$work/sources" && tar cf - ./*.dsc ./*.tar.*) >dist/ffmpeg-x264-source.tar

# The program fetches the model and checks its hash.
export ZHIKE_MODELS=${ZHIKE_MODELS:-$work/models}
ZHIKE_HOME=$work/home "$linux" say 你好 --tts local -o "$work/hello.wav" >/dev/null
dist=$PWD/dist
cp "$ZHIKE_MODELS/kokoro-v1.0.onnx" "$work/bundle/zhike/models/"
cp LICENSE dist/THIRD-PARTY.txt "$work/bundle/zhike/"
cd "$work/bundle"
# The model's weights hardly compress.
cp "$windows" zhike/ && zip -qr -n .onnx "$dist/zhike-offline-windows.zip" zhike && rm zhike/zhike.exe
cp "$linux" zhike/ && tar cf "$dist/zhike-offline-linux.tar" zhike
cd "$dist"
sha256sum -- * >"$work/sums"
mv "$work/sums" SHA256SUMS
ls -l
