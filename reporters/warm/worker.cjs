// Loaded first by each worker of a warm runner.
const { watchChildren } = require('./children.cjs');

// Or what a test forks would load it too.
process.execArgv = process.execArgv.filter((flag) => !flag.endsWith(__filename));
// As it loads, tinypool counts the cores with a command.
watchChildren(/$./, /^tinypool$/);
