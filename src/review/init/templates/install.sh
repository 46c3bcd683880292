# shellcheck shell=sh
if [ ! -x .oai-static/bin/oai-static ]; then
  mkdir -p .oai-static && cd .oai-static || exit
  release=${OAI_STATIC_GIT%.git}/releases/download/$OAI_STATIC_VERSION
  archive=oai-static-$(uname -m)-unknown-linux-musl.tar.gz
  if curl -fsSL -O "$release/$archive" && curl -fsSL -O "$release/SHA256SUMS"; then
    sha256sum --check --ignore-missing SHA256SUMS && tar -xzf "$archive"
  else
    cargo install --locked --git "$OAI_STATIC_GIT" --rev "$OAI_STATIC_VERSION" --root .
  fi || exit
  cd ..
fi
