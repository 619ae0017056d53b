// Lets a debugger into the Node process or thread that runs the tests.
const { send } = require('./channel.cjs');
const { debugPort, hasDebugger } = require('./request.cjs');

let hasWaited = false;

/** Blocks until a debugger has attached, if jtr asked for that. Only the first call counts. */
exports.waitForDebugger = () => {
  if (debugPort === undefined || hasDebugger || hasWaited) return;
  hasWaited = true;
  const inspector = require('node:inspector');
  if (!inspector.url()) inspector.open(debugPort, '127.0.0.1');
  const url = inspector.url();
  if (!url) throw new Error(`Port ${debugPort} is in use. Choose another with --port.`);
  // Or Node would stay until the debugger leaves, which a browser's never does.
  process.on('exit', () => inspector.close());
  send({ type: 'debugger', url });
  inspector.waitForDebugger();
};
