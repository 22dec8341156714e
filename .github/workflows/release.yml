# This workflow has not run yet.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: sudo apt-get update && sudo apt-get install --yes debian-archive-keyring icoutils jq librsvg2-bin mmdebstrap pigz umoci
      - run: ./dev package
      - name: Pack the root file system for WSL, and as an image
        run: |
          installer=$(echo "$PWD"/build/package/Kindling-*.sh)
          for form in wsl image; do sudo KINDLING_INSTALLER="$installer" ./dev package "$form"; done
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/package/Kindling*
          compression-level: 0

  windows:
    needs: build
    runs-on: windows-2025
    timeout-minutes: 30
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - name: Install it, and run a job on the practice cluster
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          wsl --update
          wsl --install --from-file Kindling.wsl --no-launch
          Set-Content small.yaml "model: mlp"
          wsl --distribution Kindling --exec /usr/local/bin/kindling run small.yaml --on cluster:practice
          wsl --distribution Kindling --exec /usr/local/bin/kindling backup backup.zip

  draft:
    if: github.ref_type == 'tag'
    needs: windows
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - run: sha256sum Kindling* >SHA256SUMS && gh release create "$GITHUB_REF_NAME" --draft --title "Kindling $GITHUB_REF_NAME" Kindling* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
