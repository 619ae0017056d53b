// Loaded by a worker that has a head start. While it waits, it imports the packages that it is told to.
const { setImmediate } = require('node:timers/promises');
const { isOwnFile } = require('../record/calls.cjs');
const { onFileUse } = require('../record/files.cjs');
const { beforeListening, port, post } = require('../warm/pool-port.cjs');
const { listUntil } = require('../warm/waiting.cjs');
const { prepareAnswers } = require('./early-answers.cjs');
const { compileScripts } = require('./early-scripts.cjs');

process.execArgv = process.execArgv.filter((flag) => !flag.endsWith(__filename));

const INSTALLED = /[\\/]node_modules([\\/][^.]|[\\/]\.(pnpm|bun|store)|$)/;
const BUSY = /^(Timeout|TCP.*|UDP.*|ConnectWrap|GetAddrInfo.*|Process.*|FSEvent.*)$/;

let isLoading = false;
let isAdopted = false;
let hasUsedProject = false;

const countBusy = () => process.getActiveResourcesInfo().filter((kind) => BUSY.test(kind)).length;

/**
 * Returns the first package whose loading fails, involves a file that is not installed, or leaves
 * work going on. All these can turn out differently by the time of the run.
 * @param {string[]} urls
 */
async function load(urls) {
  for (const url of urls) {
    const busy = countBusy();
    isLoading = true;
    const hasFailed = await import(url).then(
      () => false,
      () => true,
    );
    isLoading = false;
    if (isAdopted) break;
    if (hasFailed || hasUsedProject || countBusy() > busy) return url;
  }
  return undefined;
}

/** @param {{ urls: string[], version: number }} message */
async function prepare({ urls, version }) {
  prepareAnswers(version === 4);
  const url = await load(urls);
  if (url) return post({ jtr: 'unfit', url });
  for (const _ of compileScripts()) {
    await setImmediate();
    if (isAdopted) break;
  }
  if (!isAdopted) post({ jtr: 'prepared' });
}

onFileUse((use, path, { caller }) => {
  if (!isLoading || INSTALLED.test(path) || isOwnFile(path)) return;
  hasUsedProject ||= use !== 'probed' || !caller.isModuleLoader;
});
listUntil((message) => message?.jtr === 'adopted');
beforeListening(() =>
  port.on('message', (message) => {
    // What cannot be prepared is done in the run.
    if (message?.jtr === 'prepare') prepare(message).catch(() => {});
    if (message?.jtr === 'adopted') isAdopted = true;
  }),
);
