about: One run covers Jest, Vitest and node:test, and each file gets its own verdicts.
setup:
  workspace: demo
  toolkit: current
  files:
    packages/dates/src/broken.test.ts: |
      import { test } from 'vitest';
      import './missing';

      test('cannot load', () => {});
steps:
  - open: packages/dates/src/delivery.test.ts
    check:
      tree:
        cart > is free when empty: unset
        broken.test.ts > cannot load: unset
        ordered on Sunday > arrives on Monday by express: unset
        slug > turns "Flat White" into flat-white: unset
  - command: "Test: Run All Tests"
    check:
      tree:
        cart.test.js: passed
        coupons > LOYAL takes 25% off: passed
        delivery.test.ts: passed
        ordered on Sunday > arrives on Monday by express: passed
        slug.test.js: passed
        odd names > an empty one stays empty: passed
        broken.test.ts > cannot load: errored
      running: false
