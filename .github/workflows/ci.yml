name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile default && rustup default stable
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/cache@v4
        with:
          path: ~/.cache/tassel
          key: builds-${{ hashFiles('**/Cargo.lock', 'Cargo.toml') }}
      - uses: actions/cache@v4
        with:
          path: testdata/corpus
          key: corpus-${{ hashFiles('testdata/corpus.tsv') }}
      - run: python3 testdata/tools/fetch.py
      - run: .ci/run

  engines:
    runs-on: ubuntu-latest
    # Godot and Chromium come from Debian, which this image is.
    container: rust:bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add clippy rustfmt
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/cache@v4
        with:
          path: ~/.cache/tassel
          key: engines-${{ hashFiles('**/Cargo.lock', 'Cargo.toml') }}
      - run: python3 testdata/tools/fetch.py
      - run: .ci/engines

  # A runner without a GPU adapter counts the tests that need one as ignored.
  tests:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: macos-latest, rust: stable }
          - { os: windows-latest, rust: stable }
          # The oldest Rust that tassel supports.
          - { os: ubuntu-latest, rust: "1.94" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install ${{ matrix.rust }} --profile minimal && rustup default ${{ matrix.rust }}
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/cache@v4
        with:
          path: testdata/corpus
          key: corpus-${{ hashFiles('testdata/corpus.tsv') }}
      - run: python testdata/tools/fetch.py
      - run: cargo test --locked --workspace
