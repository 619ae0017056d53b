about: Coverage can be filtered by test, and a function's lens runs the tests that reached it.
setup:
  workspace: demo
  toolkit: current
  settings:
    jtr.codeLens: [functions]
  files:
    packages/cart/src/size.js: |
      exports.small = () => {
        return 'S';
      };
      exports.large = () => {
        return 'L';
      };
    packages/cart/src/size.test.js: |
      const size = require('./size');
      test('is small', () => expect(size.small()).toBe('S'));
      test('is large', () => expect(size.large()).toBe('L'));
steps:
  - open: packages/cart/src/size.test.js
  - command: "jtr: Run Tests in File with Coverage"
  - open: packages/cart/src/size.js
    check:
      editor:
        covered: [1, 2, 4, 5]
        lenses: { line: 4, titles: [1 test] }
  - command: "Test: Filter Coverage by Test"
  - pick: is large
    check:
      editor: { covered: [4, 5] }
  - command: "Test: Clear All Results"
  - lens: { line: 4, title: 1 test }
    check:
      tree:
        is large: passed
        is small: unset
