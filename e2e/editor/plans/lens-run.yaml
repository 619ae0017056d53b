about: A lens runs its own test and no other, and a table's lens offers its rows.
setup:
  workspace: demo
  toolkit: current
steps:
  - open: packages/cart/src/cart.test.js
    check:
      editor:
        lenses: { line: 4, titles: [Run, Debug] }
  - lens: { line: 4, title: Run }
    check:
      tree:
        cart > is free when empty: passed
        "cart > charges for 1 coffees: 250 cents": unset
        coupons > an unknown code is refused: unset
      running: false
  - lens: { line: 8, title: Run all }
  - pick: "charges for 4 coffees: 1000 cents"
    check:
      tree:
        "cart > charges for 4 coffees: 1000 cents": passed
        "cart > charges for 1 coffees: 250 cents": unset
      notifications: []
