// Reports the Vitest that Angular's builder starts.
import { createRequire } from 'node:module';

// Vite loads this file, and must not load the others: the preload shares them.
const require = createRequire(import.meta.url);
/** @type {typeof import('./build.cjs')} */
const { endBuild } = require('./build.cjs');
/** @type {typeof import('../vitest/coverage.cjs')} */
const { isInstalled } = require('../vitest/coverage.cjs');
/** @type {typeof import('../vitest/reporter.mjs')} */
const { default: VitestReporter } = require('../vitest/reporter.mjs');

export default class AngularReporter extends VitestReporter {
  /** @param {any} vitest */
  onInit(vitest) {
    endBuild();
    const { coverage, root } = vitest.config;
    // The builder takes whichever provider is installed.
    const has = (/** @type {string} */ name) => isInstalled(`@vitest/coverage-${name}`, root);
    if ((coverage.provider ?? 'v8') === 'v8' && !has('v8') && has('istanbul'))
      coverage.provider = 'istanbul';
    return super.onInit(vitest);
  }
}
