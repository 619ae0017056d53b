// Loaded through NODE_OPTIONS, so wrappers and package managers load it too.
import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { isMainThread } from 'node:worker_threads';

const require = createRequire(import.meta.url);
const { amendClass, manifestIn } = require('./classes.cjs');

const entry = existsSync(process.argv[1] ?? '') ? realpathSync(process.argv[1]) : '';
const folder = /^(.*?)(?:[\\/]entrypoints)?[\\/]cli\.m?js$/.exec(entry)?.[1];

if (isMainThread && folder && manifestIn(folder).name === 'ava') {
  require('../shared/node-options.cjs').leaveImportOption('ava/preload.mjs');
  const { amendApi } = require(process.env.JTR_ANSWER ? './list.cjs' : './main.cjs');
  await amendClass(folder, 'api.js', (api) => amendApi(api, folder));
}
