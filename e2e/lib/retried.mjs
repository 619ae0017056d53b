// A test file that retries and runs tests concurrently, for two projects of Jest or of Vitest.
import { eventsOf } from './output.mjs';

export const pause = (ms) => `await new Promise((resolve) => setTimeout(resolve, ${ms}));`;
export const verdictsOf = (run) =>
  eventsOf(run, 'result')
    .map(
      ({ project, titles, status, flaky }) =>
        `${project} ${titles} ${status}${flaky ? ' flaky' : ''}`,
    )
    .sort();

export const RETRIED = `let tries = 0;
it('wobbles', () => { expect(++tries).toBe(2); });
it('is set up', () => { expect(globalThis.side).toBe('left'); });
it.concurrent('slow', async () => { ${pause(50)} console.log('from slow'); });
it.concurrent('fast', async () => {});`;
export const RETRIED_VERDICTS = [
  'left fast passed',
  'left is set up passed',
  'left slow passed',
  'left wobbles passed flaky',
  'right fast passed',
  'right is set up failed',
  'right slow passed',
  'right wobbles passed flaky',
];
export const SETUPS = {
  'left.cjs': "globalThis.side = 'left';",
  'right.cjs': "globalThis.side = 'right';",
};
