name: Book

# In the repository's settings, Pages must have "GitHub Actions" as its source.
# Run this by hand, or set the repository variable PUBLISH_BOOK to "true" to publish every push.
on:
  workflow_dispatch:
  push:
    branches: [main]

permissions:
  contents: read

concurrency: book

jobs:
  build:
    if: github.event_name == 'workflow_dispatch' || vars.PUBLISH_BOOK == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/cache@v4
        with:
          path: build/cache
          key: book-${{ github.sha }}
          restore-keys: book-
      - run: python -m pip install -e ".[site]"
      - run: coursekit book . --out build/site --strict --cache build/cache
      - uses: actions/upload-pages-artifact@v3
        with:
          path: build/site

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
