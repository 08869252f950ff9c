#!/usr/bin/env bash
# Installs what is missing on Debian or Ubuntu. To be sourced from the project's root, after which
# `need PACKAGE...` installs more.

need() {
  local missing=() package root=()
  for package in "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || root=(sudo)
  "${root[@]}" apt-get update -qq
  "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# The programs that tests and checks call go into target/tools, and onto PATH.
need_tools() {
  local tools=$PWD/target/tools stamp
  need ffmpeg libopenh264-dev chromium chromium-driver libreoffice-impress libreoffice-writer poppler-utils \
    fonts-liberation2 fonts-noto-cjk fonts-crosextra-carlito python3-venv psmisc bsdutils time shellcheck
  command -v npm >/dev/null || need npm
  stamp=$(cat scripts/tools/* | cksum)
  if [ "$(cat "$tools/stamp" 2>/dev/null)" != "$stamp" ]; then
    python3 -m venv "$tools"
    "$tools/bin/pip" install -q -r scripts/tools/requirements.txt
    cp scripts/tools/package.json "$tools"
    npm install --silent --prefix "$tools"
    echo "$stamp" >"$tools/stamp"
  fi
  export PATH=$tools/bin:$tools/node_modules/.bin:$PATH DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
}

need build-essential pkg-config clang libclang-dev ca-certificates \
  libavcodec-dev libavformat-dev libavutil-dev libswresample-dev libswscale-dev
