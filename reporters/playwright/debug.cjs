// Loaded first in each worker of a run that is debugged. What a test starts must not load it.
process.execArgv = process.execArgv.filter((flag) => !flag.endsWith(__filename));
require('../shared/debugger.cjs').waitForDebugger();
