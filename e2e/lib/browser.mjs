// What a test project needs to start a real Chromium that stays on this machine.
import { runtimePath } from './tools.mjs';

/** The source of Playwright's `launchOptions`. */
export const launchOptions = JSON.stringify({
  executablePath: await runtimePath('chromium'),
  args: [
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    '--disable-quic',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
  ],
});

/** The source of a Vitest project's `browser`, where `playwright` is imported. */
export const vitestBrowser = `{
  enabled: true,
  headless: true,
  provider: playwright({ launchOptions: ${launchOptions} }),
  instances: [{ browser: 'chromium' }],
}`;
