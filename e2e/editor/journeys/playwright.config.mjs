import { join } from 'node:path';
import { launchOptions, viewport } from '../lib/browser.mjs';
import { DEADLINE_MS } from '../lib/editor.mjs';
import { outputFolder, reportPath } from './summary.mjs';

export default {
  testMatch: 'plans.spec.mjs',
  outputDir: join(outputFolder, '.playwright'),
  preserveOutput: 'never',
  reporter: [['json', { outputFile: reportPath }]],
  forbidOnly: true,
  // The plans share one server, and with it the user's settings.
  workers: 1,
  // Every wait has a deadline of its own, and says what it was waiting for.
  timeout: 0,
  use: {
    launchOptions: await launchOptions(),
    viewport,
    actionTimeout: DEADLINE_MS,
    navigationTimeout: DEADLINE_MS,
  },
};
