# Attaches the command, and the bundle for desktop chat apps, to a release when it is published.
name: Release
on:
  release:
    types: [published]
permissions:
  contents: read
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, name: linux-x64, command: oitin }
          - { os: macos-latest, name: macos-arm64, command: oitin }
          - { os: windows-latest, name: windows-x64, command: oitin.exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      NAME: oitin-${{ matrix.name }}
      COMMAND: ${{ matrix.command }}
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --path . --root dist
      - run: dist/bin/oitin validate --strict examples
      - run: npm ci && node agent-format/bundle/pack.js "dist/bin/$COMMAND" "dist/$NAME.mcpb"
      - run: |
          cp LICENSE agent-format/core/src/world/data/LICENSES.txt dist/bin
          tar -czf "dist/$NAME.tar.gz" -C dist/bin "$COMMAND" LICENSE LICENSES.txt
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.NAME }}
          path: dist/oitin-*
  # Only this job may write, and it runs none of the dependencies' code.
  attach:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release upload "$GITHUB_REF_NAME" oitin-* --clobber --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
