const COUPONS = { WELCOME: 10, LOYAL: 25 };

function total(items, coupon) {
  if (coupon && !(coupon in COUPONS)) throw new Error(`unknown coupon: ${coupon}`);
  const cents = items.reduce((sum, { price, quantity = 1 }) => sum + price * quantity, 0);
  return Math.round(cents * (1 - (COUPONS[coupon] ?? 0) / 100));
}

module.exports = { COUPONS, total };
