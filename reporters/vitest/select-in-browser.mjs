// A setup file that leaves out the tests that were not picked. A browser cannot read the request,
// so it asks the main process; see browser.cjs.
const worker = Reflect.get(globalThis, '__vitest_worker__');
const commands = Reflect.get(globalThis, '__vitest_browser_runner__')?.commands;

/** @param {any} task @returns {object} */
const outline = ({ id, type, name, mode, location, filepath, tasks }) => ({
  id,
  type,
  name,
  mode,
  location,
  filepath,
  tasks: tasks?.map(outline),
});

/** Without an answer the whole file runs, and the reporter says so. @param {any} file */
const unpickedIn = (file) =>
  commands.triggerCommand('jtrUnpicked', [outline(file)]).catch(() => []);

/** @param {any} task @param {Set<string>} ids */
function skip(task, ids) {
  if (ids.has(task.id)) task.mode = 'skip';
  for (const child of task.tasks ?? []) skip(child, ids);
}

// A file is reported once its tasks have their places in the source, and before any of them runs.
if (worker?.rpc && commands) {
  worker.rpc = new Proxy(worker.rpc, {
    get: (rpc, name) =>
      name === 'onCollected'
        ? async (/** @type {any[]} */ ...args) => {
            for (const file of args.at(-1)) skip(file, new Set(await unpickedIn(file)));
            return rpc.onCollected(...args);
          }
        : rpc[name],
  });
}
