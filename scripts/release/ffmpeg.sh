#!/usr/bin/env bash
# Builds static x264 and FFmpeg with only the codecs that zhike uses.
# Usage: ffmpeg.sh SOURCES PREFIX [windows]; SOURCES holds the folders x264 and ffmpeg.
set -euo pipefail
sources=$(cd "$1" && pwd)
prefix=$2
recipe=$(cksum <"$0")
[ "$(cat "$prefix/recipe" 2>/dev/null)" != "$recipe" ] || exit 0

x264_cross=(--enable-pic)
ffmpeg_cross=(--enable-pic)
if [ "${3:-}" = windows ]; then
  x264_cross=(--host=x86_64-w64-mingw32 --cross-prefix=x86_64-w64-mingw32-)
  ffmpeg_cross=(--target-os=mingw32 --arch=x86_64 --cross-prefix=x86_64-w64-mingw32- --enable-w32threads)
fi
jobs=$(getconf _NPROCESSORS_ONLN)

mkdir -p "$prefix/build/x264" "$prefix/build/ffmpeg"
cd "$prefix/build/x264"
[ -f config.mak ] || "$sources/x264/configure" --prefix="$prefix" --enable-static --disable-cli --disable-opencl \
  --bit-depth=8 --chroma-format=420 "${x264_cross[@]}"
make -s -j"$jobs" install

# Decoders: what phones, recorders and the videos inside decks produce.
sound=aac,mp3float,mp2float,flac,alac,vorbis,opus,amrnb,amrwb,wmav1,wmav2,wmapro,ac3,adpcm_ms,adpcm_ima_wav
pcm=pcm_u8,pcm_s16le,pcm_s16be,pcm_s24le,pcm_s32le,pcm_f32le,pcm_f64le,pcm_alaw,pcm_mulaw
picture=h264,hevc,mpeg4,mpeg1video,mpeg2video,msmpeg4v2,msmpeg4v3,wmv1,wmv2,wmv3,vc1,vp8,vp9,mjpeg,gif,flv
cd "$prefix/build/ffmpeg"
PKG_CONFIG_LIBDIR="$prefix/lib/pkgconfig" "$sources/ffmpeg/configure" --prefix="$prefix" \
  --pkg-config=pkg-config --pkg-config-flags=--static \
  --disable-everything --disable-autodetect --disable-programs --disable-doc --disable-network \
  --disable-debug --disable-avdevice --disable-avfilter --disable-postproc \
  --enable-gpl --enable-libx264 --enable-encoder=libx264,aac --enable-muxer=mp4,mov --enable-protocol=file \
  --enable-decoder="$sound,$pcm,$picture" \
  --enable-demuxer=mov,mp3,wav,flac,ogg,aac,amr,asf,avi,aiff,caf,matroska,gif,mpegps,mpegts,mpegvideo,flv \
  --enable-parser=aac,ac3,mpegaudio,flac,vorbis,opus,h264,hevc,mpeg4video,mpegvideo,vc1,vp8,vp9,mjpeg,gif \
  "${ffmpeg_cross[@]}" >configure.log
make -s -j"$jobs" install 2>make.log
echo "$recipe" >"$prefix/recipe"
