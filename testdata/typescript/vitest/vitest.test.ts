import { expect, test } from 'vitest';

// Compiling removes these lines, so a stop on the right one needs the source map.
interface Order {
  price: number;
  quantity: number;
}

test('adds up under vitest', () => {
  const order: Order = { price: 300, quantity: 2 };
  const total: number = order.price * order.quantity;
  expect(total).toBe(600);
});
