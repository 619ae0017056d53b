// Begins the recording of a process that will run Mocha. It is here because a script's program needs
// it before jtr has installed the rest of Mocha's reporters.
const { addStartUp, isWanted, Recording, setOwner, start } = require('./recorder.cjs');

const PACKAGES = /^(mocha|workerpool)$/;
const INNARDS = /[\\/]node_modules[\\/]mocha[\\/](bin|lib)[\\/]/;
const SEARCHING_PACKAGES = /^(mocha|glob|path-scurry|tinyglobby|fdir)$/;

/** @type {{ shared?: InstanceType<typeof Recording>, isSearching: boolean }} */
const state = { isSearching: false };

/** Returns the shared recording. @param {{ isPreloaded: boolean }} options */
function recordMocha({ isPreloaded }) {
  if (!isWanted()) return undefined;
  const shared = new Recording({});
  state.shared = shared;
  addStartUp(shared);
  setOwner(shared);
  start({
    packages: PACKAGES,
    ignores: (_list, _name, caller) => state.isSearching && caller.isIn(SEARCHING_PACKAGES),
    innards: INNARDS,
    remembers: true,
    isPreloaded,
  });
  process.on('exit', () => shared.isFinished || shared.finish());
  // A program gets its request only later, and that module reads it as it loads.
  if (!process.env.JTR_REQUEST) delete require.cache[require.resolve('../shared/request.cjs')];
  return shared;
}

module.exports = { recordMocha, state };
