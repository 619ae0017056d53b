// Part of `./dev lint`: checks that the links in the named Markdown files lead to files and headings.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const proseOf = (path) => readFileSync(path, 'utf8').replace(/^```[\s\S]*?^```/gm, '');

/** The anchors that GitHub gives to a page's headings. */
function anchorsOf(path) {
  return [...proseOf(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

for (const path of process.argv.slice(2)) {
  const text = proseOf(path).replace(/`[^`\n]*`/g, '');
  for (const [, link] of text.matchAll(/\]\((?!https?:)([^)\s]+)\)/g)) {
    const [file, anchor] = link.split('#');
    const target = file ? join(dirname(path), file) : path;
    if (existsSync(target) && (!anchor || anchorsOf(target).includes(anchor))) continue;
    console.log(`${path}: this link leads nowhere: ${link}`);
    process.exitCode = 1;
  }
}
