const flags = `${process.execArgv.join(' ')} ${process.env.NODE_OPTIONS ?? ''}`;

/** Whether all files run inside the main process of `node --test`. */
exports.sharesProcess = /--(experimental-)?test-isolation[= ]none/.test(flags);
/** Whether jtr started this file's process itself, so that no main process reads its events. */
exports.isAlone = Boolean(process.env.JTR_ALONE);
