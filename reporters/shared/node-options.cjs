// jtr names a preload in NODE_OPTIONS, which every child process would inherit.

/** Keeps workers, and the processes that tests start, from loading a preload. @param {string} path */
exports.leaveNodeOptions = (path) => {
  const own = `--require ${JSON.stringify(path.replaceAll('\\', '/'))}`;
  const rest = (process.env.NODE_OPTIONS ?? '').replace(own, '').trim();
  if (rest) process.env.NODE_OPTIONS = rest;
  else delete process.env.NODE_OPTIONS;
};
