// Makes logs fit to share: no secrets, and no paths that name a user.
import { homedir } from 'node:os';

const SECRET_WORD =
  'token|secret|passw(?:or)?d|credential|api[_-]?key|private[_-]?key|authorization';
const SECRET_NAME = new RegExp(SECRET_WORD, 'i');
const ASSIGNMENT = new RegExp(
  `((?:${SECRET_WORD})[\\w-]*["']?\\s*[=:]\\s*)("(?:\\\\.|[^"\\\\])*"|'[^']*'|(?:Bearer |Basic )?[^\\s&,"']+)`,
  'gi',
);
const PASSWORD_IN_ADDRESS = /(?<=:\/\/)[^\s/@:]+:[^\s/@]+(?=@)/g;
// Shorter values, such as `1`, would match all over a log.
const SHORTEST_SECRET = 6;
const HIDDEN = '<secret>';

/** `folders` gives a name to show in place of each path. */
export function scrub(text, folders = {}, env = process.env) {
  const secrets = Object.entries(env)
    .filter(([name, value]) => SECRET_NAME.test(name) && value.length >= SHORTEST_SECRET)
    .map(([, value]) => [HIDDEN, value]);
  const paths = Object.entries({ ...folders, '~': homedir() }).filter(
    ([, path]) => path.length > 1,
  );
  return [...secrets, ...paths]
    .sort(([, a], [, b]) => b.length - a.length)
    .reduce((result, [name, value]) => result.replaceAll(value, name), text)
    .replace(ASSIGNMENT, `$1${HIDDEN}`)
    .replace(PASSWORD_IN_ADDRESS, HIDDEN);
}
