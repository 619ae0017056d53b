const flags = `${process.execArgv.join(' ')} ${process.env.NODE_OPTIONS ?? ''}`;

/** Whether all files run inside the main process of `node --test`. */
exports.sharesProcess = /--(experimental-)?test-isolation[= ]none/.test(flags);
