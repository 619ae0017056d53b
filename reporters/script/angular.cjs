// Angular's Karma builder watches even without a terminal, so its script would never end.
const { readFileSync } = require('node:fs');

function usesKarma() {
  try {
    return readFileSync('angular.json', 'utf8').includes(':karma"');
  } catch {
    return false;
  }
}

/** Call it in the process of `ng`, before that reads its arguments. */
exports.keepFromWatching = () => {
  const [command, ...flags] = process.argv.slice(2);
  if (!['test', 't'].includes(command) || !usesKarma()) return;
  const others = flags.filter(
    (flag, n) =>
      !/^--(no-)?watch(=|$)/.test(flag) &&
      !(flags[n - 1] === '--watch' && /^(true|false)$/.test(flag)),
  );
  process.argv.splice(3, Infinity, ...others, '--watch=false');
};
