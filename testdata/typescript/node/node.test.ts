import { test } from 'node:test';

// Node strips these types itself.
interface Order {
  price: number;
  quantity: number;
}

test('adds up under node', (t) => {
  const order: Order = { price: 350, quantity: 2 };
  const total: number = order.price * order.quantity;
  t.assert.equal(total, 700);
});
