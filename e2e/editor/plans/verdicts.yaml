about: The tree, the problems and the status item keep the latest verdicts, wherever they come from.
setup:
  workspace: demo
  files:
    packages/slug/state.js: |
      export default { broken: ['second', 'third'] };
    packages/slug/test/slug.test.js: |
      import { test } from 'node:test';
      import state from '../state.js';

      async function body({ name }) {
        if (state.hanging === name) await new Promise(() => setInterval(() => {}, 1000));
        if (state.broken.includes(name)) throw new Error(`${name} is broken`);
      }
      test('first', body);
      test('second', body);
      test('third', body);
steps:
  # A run in another terminal turns the marks.
  - open: packages/slug/state.js
    check:
      tree: { first: unset }
  - outside: [run, packages/slug]
    check:
      tree: { first: passed, second: failed, third: failed }
      running: false
      stale: { first: false, slug.test.js: false }
      problems: [second is broken, third is broken]

  # An edit makes them stale, until it is undone.
  - type: { line: 1, text: "export default { broken: [] };" }
    check:
      stale: { first: true, third: true, slug.test.js: true }
  - command: "File: Revert File"
    check:
      stale: { first: false, third: false, slug.test.js: false }
      running: false

  # Cancel keeps the known failures.
  - type: { line: 1, text: "export default { broken: [], hanging: 'second' };" }
  - run: slug.test.js
    check:
      tree: { first: passed, second: running }
  - cancel: true
    check:
      running: false
      tree: { first: passed, second: failed, third: failed, slug.test.js: failed, packages: failed }
      stale: { second: true, third: true, first: false }

  # So does the status item.
  - type: { line: 1, text: "export default { broken: ['third'] };" }
  - watch: slug.test.js
    check:
      status: Watching · 1 failed · 2 passed
  - type: { line: 1, text: "export default { broken: [], hanging: 'third' };" }
  - save: true
    check:
      tree: { third: running }
      status: Running 2/3 · 1 failed · 2 passed · 1 stale
  - cancel: true
    check:
      status: Watching · 1 failed · 2 passed · 1 stale
      tree: { third: failed }

  # A reload shows what the watch found, and the watch goes on.
  - type: { line: 1, text: "export default { broken: ['first'] };" }
  - save: true
    check:
      tree: { first: failed, third: passed }
      status: Watching · 1 failed · 2 passed
  - reload: true
    check:
      status: Watching · 1 failed · 2 passed
      tree: { first: failed, second: passed, third: passed }
      stale: { first: false }
      problems: [first is broken]
  - open: packages/slug/state.js
  - type: { line: 1, text: "export default undeclared;" }
  - save: true
    check:
      status: Watching · error · 3 failed

  # The user's own run clears the status item of a paused watch.
  - clickStatus: true
  - type: { line: 1, text: "export default { broken: [] };" }
  - run: slug.test.js
    check:
      status: Paused, 1 due · 3 passed
      tree: { slug.test.js: passed }

  # The watch stays paused, and what was due runs when it resumes.
  - type: { line: 1, text: "export default { broken: ['second'] };" }
  - save: true
    check:
      status: Paused, 1 due · 3 passed · 3 stale
  - command: "jtr: Restart Server"
    check:
      status: Paused · 3 passed · 3 stale
  - reload: true
    check:
      status: Paused · 3 passed · 3 stale
      stale: { second: true }
      tree: { second: passed }
  - clickStatus: true
    check:
      status: Watching · 1 failed · 2 passed
      tree: { second: failed }
      stale: { second: false }
      notifications: []
