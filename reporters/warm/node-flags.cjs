// The flags that have Node load or read something before its entry.
const FLAG =
  /^(-r|--(?:require|import|(?:experimental-)?loader|env-file(?:-if-exists)?))(?:=(.*))?$/;

/** @param {string[]} words Node's flags @returns {[flag: string, value: string][]} */
const preloadsIn = (words) =>
  words.flatMap((word, at) => {
    const [, flag, value = words[at + 1] ?? ''] = FLAG.exec(word) ?? [];
    return flag ? [[flag, value]] : [];
  });

/** @param {string[]} words Node's flags */
const hasPreload = (words) => preloadsIn(words).length > 0;

module.exports = { hasPreload, preloadsIn };
