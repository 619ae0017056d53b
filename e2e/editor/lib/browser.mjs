// The Chromium that shows the editor. It can reach nothing but loopback.
import { runtimePath } from '../../lib/tools.mjs';

export const viewport = { width: 1500, height: 950 };

export const launchOptions = async () => ({
  executablePath: await runtimePath('chromium'),
  args: [
    '--disable-gpu',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    '--disable-quic',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ],
});
