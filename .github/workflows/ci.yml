name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    # Ubuntu's browsers are Snaps, which the tests cannot drive.
    container:
      image: rust:bookworm
      options: --privileged
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup component add clippy rustfmt
      - run: .ci/run

  licences:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: EmbarkStudios/cargo-deny-action@v2
        with:
          command: check licenses sources bans

  build:
    strategy:
      matrix:
        include:
          # The container's C library is the oldest that the programs will run on.
          - { os: ubuntu-latest, container: 'buildpack-deps:jammy' }
          - { os: macos-latest }
          - { os: macos-26-intel }
          - { os: windows-latest }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - run: cargo test --workspace --locked
      - run: install-scripts/package.sh
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/package/*.tar.gz
      # Every system makes the stores' zips under the same names, so only one hands them on.
      - if: runner.os == 'Linux'
        uses: actions/upload-artifact@v4
        with:
          name: stores
          path: target/package/*.zip

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [linux, licences, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum browser-bridge-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" ./*
        env:
          GH_TOKEN: ${{ github.token }}
