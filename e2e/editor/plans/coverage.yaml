about: Coverage marks show in each kind of theme and after a restart, and leave the gutter to breakpoints.
setup:
  workspace: demo
  toolkit: current
  settings:
    workbench.colorTheme: Default High Contrast
  files:
    packages/cart/src/size.js: |
      exports.small = () => {
        return 'S';
      };
      exports.medium = () => {
        return 'M';
      };
      exports.large = () => {
        return 'L';
      };
    packages/cart/src/small.test.js: |
      test('small', () => expect(require('./size').small()).toBe('S'));
    packages/cart/src/medium.test.js: |
      test('medium', () => expect(require('./size').medium()).toBe('M'));
steps:
  - open: packages/cart/src/small.test.js
  - command: "jtr: Run Tests in File with Coverage"
  - open: packages/cart/src/medium.test.js
  - command: "jtr: Run Tests in File with Coverage"
  - open: packages/cart/src/size.js
    check:
      editor:
        marks: { covered: [1, 2, 4, 5, 7], uncovered: [8] }
      running: false
  - clickGutter: 8
    check:
      editor: { breakpoints: [8] }
  - open: packages/cart/src/medium.test.js
  - type: { line: 2, text: "// unsaved" }
  - open: packages/cart/src/size.js
    check:
      editor:
        marks: { covered: [1, 2, 4, 7], uncovered: [8], stale: [5] }
  - command: "Preferences: Color Theme"
  - pick: Light Modern
  - command: "Preferences: Color Theme"
  - pick: Dark Modern
  - command: "jtr: Show or Hide Coverage Marks"
    check:
      editor: { marks: {} }
  - command: "jtr: Restart Server"
  - command: "jtr: Show or Hide Coverage Marks"
    check:
      editor:
        marks: { covered: [1, 2, 4, 7], uncovered: [8], stale: [5] }
  - command: "jtr: Clear Coverage Marks"
    check:
      editor: { marks: {} }
      notifications: []
