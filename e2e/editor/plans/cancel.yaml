about: Results arrive while a run goes on. Cancel ends it, and what never ran does not pass.
setup:
  workspace: demo
  toolkit: current
  files:
    packages/slug/test/slug.test.js: |
      import { test } from 'node:test';

      test('ends at once', () => {});
      test('never ends', () => new Promise(() => setInterval(() => {}, 1000)));
      test('never starts', () => {});
steps:
  - run: slug.test.js
    check:
      tree:
        ends at once: passed
        never ends: running
        never starts: queued
      running: true
  - cancel: true
    check:
      running: false
      tree:
        ends at once: passed
        slug.test.js: errored
        packages: errored
        never ends: errored
        never starts: skipped
  - run: never starts
    check:
      tree:
        never starts: passed
      notifications: []
