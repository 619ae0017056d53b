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

jobs:
  dev:
    name: ./dev ${{ matrix.command }}
    runs-on: ubuntu-24.04
    # As root on Debian, ./dev installs Chromium and wine itself.
    container:
      image: buildpack-deps:bookworm
      options: --init
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        command: [lint, test, test full --shard 1/2, test full --shard 2/2, test platforms]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/cache@v4
        with:
          path: .tools
          key: ${{ matrix.command }}-${{ hashFiles('.dev/*.txt', '.dev/libraries.zig', 'grammars/pins.txt', '**/package-lock.json') }}
      - name: Prepare the container
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          apt-get update -qq
      - run: ./dev ${{ matrix.command }}
      - uses: actions/upload-artifact@v4
        if: matrix.command == 'test platforms'
        with:
          name: dist
          path: zig-out/dist
