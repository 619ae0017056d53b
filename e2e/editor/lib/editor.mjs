// A server and a browser together:
//
//   await using editor = await startEditor({ vsix, settings });
//   const page = await editor.newPage();
//   await page.goto(editor.server.addressOf(folder));
import { chromium } from '@playwright/test';
import { launchOptions, viewport } from './browser.mjs';
import { startServer } from './server.mjs';

/** Generous, since a busy machine can take most of a minute to show the first lens. */
export const DEADLINE_MS = 120_000;

/** Takes the options of `startServer`. */
export async function startEditor(options) {
  await using stack = new AsyncDisposableStack();
  const { server, stop } = await startServer(options);
  stack.defer(stop);
  const browser = await chromium.launch(await launchOptions());
  stack.defer(() => browser.close());
  const owned = stack.move();
  return {
    server,
    async newPage() {
      const page = await browser.newPage({ viewport });
      page.setDefaultTimeout(DEADLINE_MS);
      return page;
    },
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}
