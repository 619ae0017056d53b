name: Latest frameworks

# jtr's hooks rest on the frameworks' internals, which any release can change.
on:
  schedule:
    - cron: '17 4 * * 1,4'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  latest:
    name: ./dev latest
    runs-on: ubuntu-24.04
    container:
      image: buildpack-deps:bookworm
      options: --init
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Prepare the container
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          apt-get update -qq
      - run: ./dev latest
