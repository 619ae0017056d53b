export const WEEK = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
export const WORKDAYS = WEEK.slice(0, 5);

export function deliveryDay(ordered: string, workdays: number): string {
  const start = Math.min(WEEK.indexOf(ordered), WORKDAYS.length - 1);
  return WORKDAYS[(start + workdays) % WORKDAYS.length];
}
