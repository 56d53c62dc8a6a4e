name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 75
    steps:
      - uses: actions/checkout@v4
      - run: bash .ci/run
  real-servers:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: bash .ci/real-servers.sh
  real-agents:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      # Ubuntu lets no ordinary user make a network namespace unless it is told to.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash .ci/real-agents.sh
  packages:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - run: cargo install --locked --path . --root dist
      - run: dist/bin/oitin validate --strict examples
      - run: pip wheel --wheel-dir dist .
      - run: pip install dist/*.whl && oitin validate --strict examples
      - uses: actions/upload-artifact@v4
        with:
          name: oitin-${{ matrix.os }}
          path: |
            dist/bin
            dist/*.whl
