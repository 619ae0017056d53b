about: In a continuous run a save runs only what it affects, and the status item pauses and resumes.
setup:
  workspace: demo
  toolkit: current
  settings:
    jtr.codeLens: [run, watch]
steps:
  - open: packages/cart/src/cart.test.js
  - lens: { line: 4, title: Watch }
    check:
      status: Watching · 1 passed
      tree:
        cart > is free when empty: passed
        coupons > an unknown code is refused: unset
  - command: "jtr: Stop Watching"
    check:
      status: ""
  - watch: packages
    check:
      status: Watching · 16 passed
  - command: "Test: Clear All Results"
    check:
      tree:
        cart > is free when empty: unset
  - open: packages/cart/src/cart.js
  - type: { line: 4, text: "// Any coupon will do." }
  - save: true
    check:
      status: Watching · 1 failed · 15 passed
      tree:
        coupons > an unknown code is refused: failed
        cart > is free when empty: passed
        slug.test.js: unset
        delivery.test.ts: unset
  - clickStatus: true
    check:
      status: Paused · 1 failed · 15 passed
  - type: { line: 4, text: "if (coupon === 'FREE') throw new Error('unknown coupon');" }
  - save: true
    check:
      status: Paused, 1 due · 1 failed · 15 passed · 6 stale
      running: false
      tree:
        coupons > an unknown code is refused: failed
  - clickStatus: true
    check:
      status: Watching · 16 passed
      tree:
        coupons > an unknown code is refused: passed
        slug.test.js: unset
      notifications: []
  - command: "jtr: Watch All Tests with Coverage"
    check:
      status: Watching · 16 passed · 100% covered
