# A tag such as v0.2.0 runs the tests, and makes a release with a wheel and a binary for each system.
name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  test:
    uses: ./.github/workflows/ci.yml
  build:
    needs: test
    strategy:
      matrix:
        include:
          # Linked statically, so one binary serves every Linux, and its wheel has both kinds of tag.
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      RUSTUP_TOOLCHAIN: "1.95"
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install -y musl-tools
          echo "TAGS=yes" >> "$GITHUB_ENV"
      # Windows itself lacks the C runtime that the program would otherwise load.
      - if: runner.os == 'Windows'
        run: echo "RUSTFLAGS=-Ctarget-feature=+crt-static" >> "$GITHUB_ENV"
      - name: Build the wheel
        run: pipx run maturin==1.12.6 build --release --target "$TARGET" --out packed ${TAGS:+--compatibility manylinux2014 musllinux_1_2}
      - name: Try the binary, and pack it with its completions
        run: |
          mkdir -p dist/bin
          find "target/$TARGET/release" -maxdepth 1 \( -name oai-static -o -name oai-static.exe \) -exec cp {} dist/bin/ \;
          test "v$(dist/bin/oai-static --version | cut -d ' ' -f 2)" = "$GITHUB_REF_NAME"
          dist/bin/oai-static build sample-data
          for shell in bash zsh fish powershell; do
            dist/bin/oai-static completions "$shell" > "dist/completions.$shell"
          done
          cp README.md LICENSE-* dist/
          if [ "$RUNNER_OS" = Windows ]; then
            # It is unpacked among the records, where a README would be read as one.
            7z a packed/oai-static-windows.zip ./dist/bin/oai-static.exe ./dist/LICENSE-*
          else
            tar -czf "packed/oai-static-$TARGET.tar.gz" -C dist .
          fi
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: packed
  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: |
          sha256sum -- *.tar.gz *.zip *.whl > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes -- *.tar.gz *.zip *.whl SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
