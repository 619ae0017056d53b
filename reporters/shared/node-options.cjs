// jtr names a preload in NODE_OPTIONS, which every child process would inherit.

/** @param {string | RegExp} own */
function remove(own) {
  const rest = (process.env.NODE_OPTIONS ?? '').replace(own, '').trim();
  if (rest) process.env.NODE_OPTIONS = rest;
  else delete process.env.NODE_OPTIONS;
}

/** Keeps workers, and the processes that tests start, from loading a preload. @param {string} path */
exports.leaveNodeOptions = (path) =>
  remove(`--require ${JSON.stringify(path.replaceAll('\\', '/'))}`);

/** The same for an ES module. @param {string} name its path inside the folder of reporters */
exports.leaveImportOption = (name) => remove(new RegExp(`--import "file:\\S*/${name}"`));
