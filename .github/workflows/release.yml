# For a published release: attaches the single header and the extension, and publishes the site.
name: Release
on:
  release:
    types: [published]
permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v3
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - id: pages
        uses: actions/configure-pages@v6
      - name: The tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./tools/vscode/package.json").version')"
      - run: npm --prefix tools/site run build
        env:
          SITE_BASE: ${{ steps.pages.outputs.base_path }}/
      - run: npm --prefix tools/vscode run package
      - run: python3 tools/single_header.py build/release/stance.hpp && cp tools/vscode/stance.vsix build/release
      - uses: actions/upload-artifact@v7
        with:
          name: release
          path: build/release
      - uses: actions/upload-pages-artifact@v5
        with:
          path: tools/site/dist

  attach:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: release
      - run: gh release upload "$GITHUB_REF_NAME" stance.hpp stance.vsix --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
