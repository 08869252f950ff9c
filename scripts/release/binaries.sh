#!/usr/bin/env bash
# Builds the self-contained Linux or Windows binary on Debian 12 (x86-64) and prints its path.
# Usage: binaries.sh linux|windows
set -euo pipefail
cd "$(dirname "$0")/../.."
system=$1
work=$PWD/target/dist

# The sources of Debian's own FFmpeg and x264, fetched without changing the system's apt settings.
fetch_sources() {
  local apt=$work/apt
  mkdir -p "$apt/lists/partial" "$apt/parts" "$work/sources"
  apt-get indextargets --format "deb-src \$(REPO_URI) \$(RELEASE) main" 'Created-By: Packages' 'Origin: Debian' |
    grep -v backports | sort -u >"$apt/sources.list"
  local options=(-qq -o Dir::Etc::SourceList="$apt/sources.list" -o Dir::Etc::SourceParts="$apt/parts"
    -o Dir::State::Lists="$apt/lists" -o Dir::Cache="$apt" -o APT::Sandbox::User=root)
  apt-get "${options[@]}" update
  (cd "$work/sources" && apt-get "${options[@]}" source --download-only ffmpeg x264 &&
    dpkg-source -x x264_*.dsc x264 && dpkg-source -x ffmpeg_*.dsc ffmpeg)
}

# The Windows 7 target has no prebuilt standard library. It is the one whose programs also start
# under Wine 8, and on the old laptops that colleges still have.
find_rust_source() {
  library=$(rustc --print sysroot)/lib/rustlib/src/rust/library
  [ -d "$library" ] && return
  if command -v micromamba >/dev/null; then
    [ -d "$work/rust-src" ] ||
      micromamba create -q -y -p "$work/rust-src" -c conda-forge --no-deps "rust-src=$(rustc -V | cut -d' ' -f2)"
    mkdir -p "$(dirname "$library")"
    cp -r "$work/rust-src/lib/rustlib/src/rust/library" "$library"
  else
    rustup component add rust-src
  fi
}

{
  [ -d "$work/sources/ffmpeg" ] || fetch_sources
  scripts/release/ffmpeg.sh "$work/sources" "$work/$system" "$system"
  export PKG_CONFIG_LIBDIR=$work/$system/lib/pkgconfig PKG_CONFIG_ALLOW_CROSS=1 CARGO_TARGET_DIR=$work/cargo-$system
  # Panic messages name source files; they should not name the builder's folders.
  export RUSTFLAGS="-C target-feature=+crt-static --remap-path-prefix=$HOME=~"
  if [ "$system" = windows ]; then
    target=x86_64-win7-windows-gnu binary=zhike.exe
    find_rust_source
    # MinGW's linker drops no unused functions, so the compiler has to.
    export CARGO_PROFILE_RELEASE_LTO=thin
    # Windows' headers pull in clang's AMX types, which Rust cannot express; the define leaves them out.
    RUSTC_BOOTSTRAP=1 CC_x86_64_win7_windows_gnu=x86_64-w64-mingw32-gcc AR_x86_64_win7_windows_gnu=x86_64-w64-mingw32-ar \
      CARGO_TARGET_X86_64_WIN7_WINDOWS_GNU_LINKER=x86_64-w64-mingw32-gcc \
      BINDGEN_EXTRA_CLANG_ARGS_x86_64_win7_windows_gnu="--target=x86_64-w64-mingw32 -D__AMXINTRIN_H" \
      cargo build --locked --release -Zbuild-std --target $target
  else
    target=x86_64-unknown-linux-gnu binary=zhike
    cargo build --locked --release --target $target
  fi
} >&2
echo "$work/cargo-$system/$target/release/$binary"
