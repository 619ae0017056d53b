about: A lens can run in the terminal, and a framework that is not installed gets one message.
setup:
  workspace: demo
  settings:
    jtr.runIn: terminal
steps:
  - open: packages/slug/test/slug.test.js
  - lens: { line: 11, title: Run }
    check:
      terminal: ['turns "Crème brûlée" into creme-brulee', 1 passed]
  - run: cart.test.js
    check:
      notifications: [Jest is not installed]
      tree:
        cart.test.js: errored
