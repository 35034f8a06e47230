name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5  # the newest Python, beside the system's
        with:
          python-version: "3.x"
      # As root, it installs the packages that it needs.
      - run: sudo env "PATH=$PATH" .ci/run
