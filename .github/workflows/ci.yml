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

env:
  ONNXRUNTIME_NODE_INSTALL: skip
  TURBO_TELEMETRY_DISABLED: "1"

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    # .ci/run installs Java and Maven with apt, as root.
    container: node:20-bookworm
    env:
      # The public data sets are not in the repository.
      MINUTEBOOK_TEST_DATA: none
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The tests build release 1 from its commit.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  event-store:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    services:
      eventstore:
        image: docker.kurrent.io/kurrent-lts/kurrentdb:26.0.3
        env:
          KURRENTDB_INSECURE: "true"
          KURRENTDB_RUN_PROJECTIONS: None
          KURRENTDB_TELEMETRY_OPTOUT: "true"
        ports: ["2113:2113"]
        options: >-
          --health-cmd "curl --fail --silent http://localhost:2113/health/live"
          --health-interval 5s --health-retries 30
    env:
      MINUTEBOOK_TEST_ESDB: esdb://localhost:2113?tls=false
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - run: npm test -- test/cluster/event-store.test.ts
