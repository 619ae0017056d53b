import { describe, expect, test } from 'vitest';
import { deliveryDay, WEEK, WORKDAYS } from './delivery';

describe('delivery', () => {
  test.each`
    ordered     | days | arrives
    ${'Monday'} | ${2} | ${'Wednesday'}
    ${'Friday'} | ${3} | ${'Wednesday'}
  `('takes $days workdays from $ordered to $arrives', ({ ordered, days, arrives }) => {
    expect(deliveryDay(ordered, days)).toBe(arrives);
  });

  describe.each(WEEK.filter((day) => !WORKDAYS.includes(day)))('ordered on %s', (day) => {
    test('arrives on Monday by express', () => {
      expect(deliveryDay(day, 1)).toBe('Monday');
    });
  });
});
