about: An unsaved edit shows in the tree, its failure shows as a diff, and a fix clears it.
setup:
  workspace: demo
  toolkit: current
steps:
  - open: packages/cart/src/cart.test.js
  - type: { line: 4, text: "test('costs nothing', () => {" }
    check:
      editor: { unsaved: true }
      tree:
        cart > costs nothing: unset
        cart > is free when empty: absent
  - type: { line: 5, text: "expect({ cents: total([]) }).toEqual({ cents: 99 });" }
  - run: packages
    check:
      tree:
        cart > costs nothing: failed
        coupons: passed
      running: false
      problems: [toEqual]
      editor:
        unsaved: false
        message: { line: 5, text: '{ cents: 0 } != { cents: 99 }' }
  - command: "Test: Peek Output"
    check:
      editor:
        diff:
          expected: '{ cents: 99 }'
          actual: '{ cents: 0 }'
  - type: { line: 5, text: "expect(total([])).toBe(0);" }
  - save: true
  - run: cart > costs nothing
    check:
      tree:
        cart > costs nothing: passed
      problems: []
