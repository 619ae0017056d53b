// Starts `node --test` for one file under the project's nyc.
require('../shared/nyc.cjs').hostWithNyc();
