# Publishes the app on GitHub Pages. docs/hosts/self-hosting.md says which variables to set.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    # A fork that has named nowhere to meet publishes nothing. Started by hand, it is told why.
    if: vars.CAIRN_NOSTR != '' || vars.CAIRN_SIGNAL != '' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    env:
      RELAYS: ${{ vars.CAIRN_NOSTR }}
      STUN_SERVERS: ${{ vars.CAIRN_STUN }}
      SIGNAL: ${{ vars.CAIRN_SIGNAL }}
    steps:
      - name: Check that players can meet
        if: env.RELAYS == '' && env.SIGNAL == ''
        run: |
          echo "::error::Set the repository variable CAIRN_NOSTR to one or more wss:// relays."
          exit 1
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup update stable --no-self-update
      - run: ./dev build
      - name: Write the site
        run: |
          # The lists are split at commas and white space, and are no patterns of file names.
          set -o noglob
          flags=()
          for url in ${RELAYS//,/ }; do flags+=(--nostr "$url"); done
          for url in ${STUN_SERVERS//,/ }; do flags+=(--stun "$url"); done
          if [[ -n $SIGNAL ]]; then flags+=(--signal "$SIGNAL"); fi
          target/release/cairn site --out target/site "${flags[@]}"
      - uses: actions/upload-pages-artifact@v4
        with:
          path: target/site

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
