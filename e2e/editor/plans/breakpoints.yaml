about: Debug stops on a TypeScript breakpoint under Jest, Vitest and node:test.
setup:
  workspace: typescript
  toolkit: current
steps:
  - open: jest/jest.test.ts
  - breakpoint: 12
  - lens: { line: 9, title: Debug }
    check:
      editor: { pausedAt: 12, file: jest/jest.test.ts }
      variables: [total = 500]
  - continue: true
    check:
      debugging: false
  - open: vitest/vitest.test.ts
  - breakpoint: 12
  - lens: { line: 9, title: Debug }
    check:
      editor: { pausedAt: 12, file: vitest/vitest.test.ts }
      variables: [total = 600]
  - continue: true
    check:
      debugging: false
  - open: node/node.test.ts
  - breakpoint: 12
  - lens: { line: 9, title: Debug }
    check:
      editor: { pausedAt: 12, file: node/node.test.ts }
      variables: [total = 700]
  - continue: true
    check:
      debugging: false
