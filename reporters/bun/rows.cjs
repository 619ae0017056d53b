// The title that Bun gives to a row of `each`. Bun shows it only along with the verdict, which is too
// late to leave the row out or to tie output to it. adapters/frameworks/bun/titles.c has the rules.
const { inspect } = Reflect.get(globalThis, 'Bun');
const { stringify } = JSON;

const PLACEHOLDER = /%([sidfjop#%]?)|\$((?:[\p{ID_Start}$_][\p{ID_Continue}$]*\.?)+|\w*)/uy;

/** Nothing if Bun keeps the placeholder. @param {string} letter @param {unknown} value */
function print(letter, value) {
  if (letter === 'p') return typeof value === 'string' ? stringify(value) : inspect(value);
  if (letter === 'j' || letter === 'o') return stringify(value) ?? '';
  if (letter === 's')
    return typeof value === 'string' || value instanceof String ? `${value}` : undefined;
  if (typeof value !== 'number') return undefined;
  const isSmallInteger =
    Number.isInteger(value) && Math.abs(value) < 2 ** 51 && !Object.is(value, -0);
  return letter !== 'i' || isSmallInteger ? String(value) : undefined;
}

/** @param {any} row @param {string} path */
function printVariable(row, path) {
  const value = /^\d|^$/.test(path)
    ? undefined
    : path.split('.').reduce((at, key) => at?.[key], row);
  if (value === undefined || value === null) return undefined;
  return typeof value === 'string' ? value : inspect(value);
}

/**
 * `alone` is the template that gives the same title when the row is the only one of its table.
 * @param {string} template @param {unknown[]} values @param {number} index
 */
exports.formatRow = (template, values, index) => {
  const hasVariables = Object(values[0]) === values[0];
  let [title, alone, used] = ['', '', 0];
  for (let at = 0; at < template.length; ) {
    let source = template[at];
    let text;
    const isOpen = source === '%' ? used < values.length : source === '$' && hasVariables;
    PLACEHOLDER.lastIndex = at;
    const [whole, letter, name] =
      (isOpen && at + 1 < template.length && PLACEHOLDER.exec(template)) || [];
    if (name !== undefined) {
      const path = name.replace(/\.$/, '');
      source = `$${path}`;
      text = printVariable(values[0], path);
      // A variable without a value is kept, and swallows the character after it.
      if (text === undefined) [text, source] = [source, template.slice(at, at + source.length + 1)];
    } else if (whole) {
      source = whole;
      if (letter === '#') text = String(index);
      else text = letter === '' || letter === '%' ? letter : print(letter, values[used++]);
    }
    title += text ?? source;
    // Bun drops a percent sign before a digit.
    alone += letter === '#' ? `%${index}` : source;
    at += source.length;
  }
  return { title, alone };
};
