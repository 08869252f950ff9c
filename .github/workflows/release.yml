name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUST_VERSION: "1.95"

jobs:
  linux-and-windows:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v5
      - run: scripts/release.sh
      - run: scripts/release/check.sh linux
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist/
      - run: tar cf sources.tar -C target/dist/sources ffmpeg x264
      - uses: actions/upload-artifact@v4
        with:
          name: sources
          path: sources.tar

  try-on-windows:
    needs: linux-and-windows
    runs-on: windows-latest
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - run: unzip -q dist/zhike-offline-windows.zip
      - run: zhike/zhike.exe pro 宿舍用电安全 --outline assets/examples/宿舍用电安全.json --json

  macos:
    needs: linux-and-windows
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: sources
      - run: rustup toolchain install "$RUST_VERSION" --profile minimal && rustup default "$RUST_VERSION"
      - run: mkdir sources && tar xf sources.tar -C sources && scripts/release/ffmpeg.sh sources "$PWD/ffmpeg"
      - run: PKG_CONFIG_LIBDIR="$PWD/ffmpeg/lib/pkgconfig" cargo build --locked --release
      - run: target/release/zhike lite 宿舍用电安全 --outline assets/examples/宿舍用电安全.json --json
      - run: tar czf zhike-macos-arm64.tar.gz -C target/release zhike
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: zhike-macos-arm64.tar.gz

  publish:
    if: github.ref_type == 'tag'
    needs: [try-on-windows, macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: "{dist,macos}"
          merge-multiple: true
      - run: sha256sum zhike-macos-arm64.tar.gz >>SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft ./*
        env:
          GH_TOKEN: ${{ github.token }}
