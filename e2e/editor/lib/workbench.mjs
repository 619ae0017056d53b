// The parts of VS Code's window, as a user reads and works them. All selectors live here, since
// they belong to the pinned version of the editor.
import { basename } from 'node:path';
import { expect } from '@playwright/test';
import { DEADLINE_MS } from './editor.mjs';

const EDITOR = '.editor-group-container.active .editor-instance > .monaco-editor';
const TREE_ROWS = '.test-explorer .monaco-list-rows > .monaco-list-row';
const PICKER = '.quick-input-widget';
const WATCH_STATUS = '.statusbar-item[id="jtr.jtr.watch"]';
const COVERAGE_MARKS = { solid: 'covered', double: 'uncovered', dotted: 'stale' };
const ATTEMPT_MS = 30_000;
const FIRST_LOOK_MS = 2_000;

const plain = (text) => text.replace(/\s+/g, ' ').trim();

/** Repeats `attempt` until it succeeds: lists and lenses are redrawn under the pointer. */
const retry = (attempt) => expect(attempt).toPass({ timeout: DEADLINE_MS, intervals: [250] });

// The functions below run in the page.

function readTreeRows(elements) {
  const parents = [];
  return elements
    .sort((a, b) => a.dataset.index - b.dataset.index)
    .map((row) => {
      const label = row.querySelector('.label') ?? row;
      const title = [...label.childNodes]
        .filter((node) => !node.classList?.contains('test-label-description'))
        .map((node) => node.textContent)
        .join('');
      parents.splice(row.ariaLevel - 1, Infinity, title);
      // The row's aria-label keeps the last verdict, so only the icon tells the present state.
      const icon = row.querySelector('.computed-state')?.className ?? '';
      const state = icon.includes('spin') ? 'running' : icon.match(/testing-(\w+)-icon/)?.[1];
      return {
        index: row.dataset.index,
        path: parents.join(' > '),
        state: state === 'error' ? 'errored' : state,
        isStale: icon.includes('retired'),
        isCollapsed: row.ariaExpanded === 'false',
      };
    });
}

/** The line that each element is drawn on, or else the next line below it. */
function readLinesOf(elements) {
  return elements.map((element) => {
    const { top, height } = element.getBoundingClientRect();
    const numbers = [...element.closest('.monaco-editor').querySelectorAll('.line-numbers')]
      .filter((number) => number.getBoundingClientRect().bottom > top + height / 2)
      .map((number) => Number(number.textContent));
    return Math.min(...numbers.filter(Boolean));
  });
}

function readTextLines(elements) {
  return elements
    .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
    .map((line) => line.textContent);
}

export class Workbench {
  constructor(page) {
    this.page = page;
    this.editor = page.locator(EDITOR);
  }

  async #texts(selector) {
    return (await this.page.locator(selector).allTextContents()).map(plain);
  }

  async #lines(selector) {
    return plain((await this.page.locator(selector).evaluateAll(readTextLines)).join('\n'));
  }

  async waitUntilReady() {
    await this.page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();
  }

  async reload() {
    await Promise.all([
      this.page.waitForEvent('load'),
      this.runCommand('Developer: Reload Window'),
    ]);
    await this.page.locator('.activitybar .codicon-test-view-icon').waitFor();
    await this.page.locator('.sidebar .monaco-list-row').first().waitFor();
  }

  #entry(text) {
    return this.page.locator(`${PICKER} .monaco-list-row`).filter({ hasText: text }).first();
  }

  /** Clicks the entry of the open picker that shows this text. */
  async pick(text, timeout) {
    await this.#entry(text).click({ timeout });
  }

  /**
   * Each attempt opens a new picker. One closes when something else takes the focus, and one that
   * stays open never gains the commands of an extension that the window has only just found.
   */
  #quickOpen(query, entry) {
    const input = this.page.locator(`${PICKER} .quick-input-box input`);
    let patience = FIRST_LOOK_MS;
    return retry(async () => {
      if (await input.isVisible()) await this.page.keyboard.press('Escape');
      await this.page.keyboard.press('F1');
      const timeout = patience;
      patience = Math.min(2 * patience, ATTEMPT_MS);
      await input.fill(query, { timeout });
      await this.#entry(entry).waitFor({ timeout });
      await this.pick(entry, ATTEMPT_MS);
    });
  }

  runCommand(title) {
    return this.#quickOpen(`>${title}`, title);
  }

  async openFile(path) {
    await this.#quickOpen(path, basename(path));
    await this.page.locator(`${EDITOR}[data-uri$=${JSON.stringify(encodeURI(path))}]`).waitFor();
  }

  async #goToLine(line) {
    await this.#quickOpen(`:${line}`, `line ${line}`);
    await this.page.locator('[id="status.editor.selection"]', { hasText: `Ln ${line},` }).waitFor();
    await this.page.locator(`${EDITOR}.focused`).waitFor();
  }

  /** Types over a line, from its first word to its end. */
  async typeOver(line, text) {
    await this.#goToLine(line);
    for (const key of ['End', 'Shift+Home']) await this.page.keyboard.press(key);
    await this.page.keyboard.insertText(text);
    await this.page.locator('.tab.active.dirty').waitFor();
  }

  async save() {
    await this.page.keyboard.press('ControlOrMeta+s');
    await this.page.locator('.tab.active.dirty').waitFor({ state: 'hidden' });
  }

  async setBreakpoint(line) {
    await this.#goToLine(line);
    await this.page.keyboard.press('F9');
    await this.editor.locator('[class*="codicon-debug-breakpoint"]').first().waitFor();
  }

  /** Clicks where a breakpoint is drawn, left of the line's number. */
  async clickGutter(line) {
    const number = this.editor.locator('.line-numbers').getByText(`${line}`, { exact: true });
    const row = await number.boundingBox();
    const gutter = await this.editor.locator('.glyph-margin').boundingBox();
    await this.page.mouse.click(gutter.x + gutter.width / 2, row.y + row.height / 2);
  }

  breakpointLines() {
    return this.editor.locator('.codicon-debug-breakpoint').evaluateAll(readLinesOf);
  }

  get #lensLinks() {
    return this.editor.locator('.codelens-decoration a:visible');
  }

  async lenses() {
    const lines = await this.#lensLinks.evaluateAll(readLinesOf);
    const titles = await this.#lensLinks.allTextContents();
    return titles.map((title, index) => ({ line: lines[index], title: plain(title) }));
  }

  clickLens(wanted) {
    return retry(async () => {
      const lenses = await this.lenses();
      // An editor that loses the focus drops its request for lenses, and shows old ones as mere text.
      if (lenses.length === 0)
        await this.editor.getByRole('textbox').focus({ timeout: ATTEMPT_MS });
      expect(lenses).toContainEqual(wanted);
      const index = lenses.findIndex((l) => l.line === wanted.line && l.title === wanted.title);
      await this.#lensLinks.nth(index).click({ timeout: ATTEMPT_MS });
    });
  }

  async activeFile() {
    const [uri] = await this.editor.evaluateAll((all) => all.map(({ dataset }) => dataset.uri));
    return uri && decodeURI(uri);
  }

  editorText() {
    return this.#lines(`${EDITOR} .view-line`);
  }

  async isUnsaved() {
    return (await this.page.locator('.tab.active.dirty').count()) > 0;
  }

  /** The failure messages drawn beside the code. */
  async inlineMessages() {
    const widgets = this.editor.locator('.test-error-content-widget .inner');
    const lines = await widgets.evaluateAll(readLinesOf);
    const texts = await widgets.allTextContents();
    return texts.map((text, index) => ({ line: lines[index], text: plain(text) }));
  }

  async diff() {
    const side = (name) =>
      this.#lines(`.test-output-peek .editor.${name} .view-lines > .view-line`);
    return { expected: await side('original'), actual: await side('modified') };
  }

  /** The lines of each kind of coverage mark, by the style of the bar that is drawn. */
  async coverageMarks() {
    const bars = this.editor.locator('.view-overlays .cdr[class*="TextEditorDecorationType"]');
    const lines = await bars.evaluateAll(readLinesOf);
    const styles = await bars.evaluateAll((all) =>
      all.map((bar) => getComputedStyle(bar).borderLeftStyle),
    );
    const marks = {};
    for (const [index, style] of styles.entries()) {
      const kind = COVERAGE_MARKS[style];
      if (kind) marks[kind] = [...(marks[kind] ?? []), lines[index]].sort((a, b) => a - b);
    }
    return marks;
  }

  /** The lines whose numbers VS Code's own coverage view colours as run. */
  async coveredLines() {
    const numbers = await this.#texts(`${EDITOR} .line-numbers.coverage-deco-hit`);
    return numbers.map(Number).sort((a, b) => a - b);
  }

  async pausedLine() {
    return (await this.editor.locator('.debug-top-stack-frame-line').evaluateAll(readLinesOf))[0];
  }

  async variables() {
    const rows = await this.#texts('.debug-variables .monaco-list-row .expression');
    return rows.map((row) => row.replace(/ = ?/, ' = '));
  }

  async resume() {
    await this.page.locator('.debug-toolbar a[aria-label^="Continue"]').click();
  }

  isDebugging() {
    return this.page.locator('.debug-toolbar').isVisible();
  }

  async showTestExplorer() {
    if (await this.page.locator('.test-explorer').isVisible()) return;
    // A badge can cover the link inside the item.
    await this.page.locator('.activitybar .action-item:has(.codicon-test-view-icon)').click();
    await this.page.locator('.test-explorer').waitFor();
  }

  #row({ index }) {
    return this.page.locator(`${TREE_ROWS}[data-index="${index}"]`);
  }

  /** The rows of the Test Explorer, all expanded, as `{ path, state, isStale }`. They must fit the window. */
  async testTree() {
    await this.showTestExplorer();
    for (;;) {
      const rows = await this.page.locator(TREE_ROWS).evaluateAll(readTreeRows);
      const collapsed = rows.find(({ isCollapsed }) => isCollapsed);
      if (!collapsed) return rows;
      const twistie = this.#row(collapsed).locator('.monaco-tl-twistie');
      await twistie.click({ modifiers: ['Alt'], timeout: ATTEMPT_MS });
    }
  }

  /** Clicks a button, such as `Run Test`, of the one row whose path ends with `path`. */
  clickTreeButton(path, button) {
    return retry(async () => {
      const tree = await this.testTree();
      const rows = rowsAt(tree, path);
      const paths = tree.map((row) => row.path).join('\n');
      expect(rows, `one row should be '${path}' among\n${paths}`).toHaveLength(1);
      const row = this.#row(rows[0]);
      await row.hover({ timeout: ATTEMPT_MS });
      await row.locator(`a[aria-label^="${button}"]`).first().click({ timeout: ATTEMPT_MS });
    });
  }

  async cancelRun() {
    await this.page.locator('.sidebar a[aria-label^="Cancel Test Run"]').first().click();
  }

  /** Empty while the item is hidden. */
  async watchStatus() {
    return (await this.#texts(`${WATCH_STATUS}:visible`)).join('');
  }

  async clickWatchStatus() {
    await this.page.locator(`${WATCH_STATUS} a`).click();
  }

  async isRunning() {
    await this.showTestExplorer();
    return (await this.page.locator('.sidebar a[aria-label^="Cancel Test Run"]').count()) > 0;
  }

  /** What the panel's terminal shows, which may be the output of a test run. */
  terminalText() {
    return this.#lines('.panel .xterm-rows:visible > div');
  }

  async problems() {
    if (!(await this.page.locator('.markers-panel').isVisible())) {
      await this.runCommand('Problems: Focus on Problems View');
    }
    return this.#texts('.markers-panel .marker-message-details-container');
  }

  notifications() {
    return this.#texts('.notification-list-item-message');
  }
}

export const rowsAt = (tree, path) => tree.filter((row) => ` > ${row.path}`.endsWith(` > ${path}`));
