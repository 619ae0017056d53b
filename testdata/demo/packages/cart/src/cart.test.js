const { COUPONS, total } = require('./cart');

describe('cart', () => {
  test('is free when empty', () => {
    expect(total([])).toBe(0);
  });

  test.each([
    [1, 250],
    [4, 1000],
  ])('charges for %i coffees: %i cents', (quantity, cents) => {
    expect(total([{ price: 250, quantity }])).toBe(cents);
  });

  describe('coupons', () => {
    for (const [code, percent] of Object.entries(COUPONS)) {
      test(`${code} takes ${percent}% off`, () => {
        expect(total([{ price: 100 }], code)).toBe(100 - percent);
      });
    }

    test('an unknown code is refused', () => {
      expect(() => total([], 'FREE')).toThrow('unknown coupon');
    });
  });
});
