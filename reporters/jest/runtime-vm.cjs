// Jest's runtime loads node:vm in a getter for itself, and elsewhere for the tests.

/** Whether the `require` in progress is that getter's. */
exports.isForRuntime = () => {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 30;
  const { stack } = new Error('for its stack');
  Error.stackTraceLimit = stackTraceLimit;
  return /^\s+at _(nodeV|v)m /m.test(String(stack));
};
