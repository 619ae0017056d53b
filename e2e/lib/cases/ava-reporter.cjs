// A preload for recording AVA's cases. Its TAP does not name files, so this listens to its workers.
const { subscribe } = require('node:diagnostics_channel');
const { appendFileSync } = require('node:fs');

function statusOf({ type, skip, todo }) {
  if (type === 'selected-test') return (skip && 'skipped') || (todo && 'todo');
  return { 'test-passed': 'passed', 'test-failed': 'failed' }[type];
}

function record({ ava: event = {} }) {
  const line = { file: event.testFile, titles: [event.title], status: statusOf(event) };
  if (line.status) appendFileSync(process.env.REPORT, `${JSON.stringify(line)}\n`);
}

/** AVA's own listener adds the file to each message. */
const listen = (worker) => worker.on('message', (message) => process.nextTick(record, message));

if (/[\\/]ava(\W+entrypoints\W+cli\.m?js)?$/.test(process.argv[1])) {
  delete process.env.NODE_OPTIONS;
  process.on('worker', listen);
  subscribe('child_process', (started) => listen(started.process));
}
