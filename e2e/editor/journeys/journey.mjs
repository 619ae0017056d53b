// Follows one plan in an open window, and keeps the evidence.
import { globSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from '@playwright/test';
import { writeFiles } from '../../lib/files.mjs';
import { repository } from '../../lib/tools.mjs';
import { DEADLINE_MS } from '../lib/editor.mjs';
import { scrub } from '../lib/scrub.mjs';
import { Workbench } from '../lib/workbench.mjs';
import { actions, actionsOf } from './actions.mjs';
import { checksOf } from './checks.mjs';
import { outputFolder } from './summary.mjs';

const HOST_LOGS = '*/exthost*/**/*.log';

function describeStep(step) {
  const [action] = actionsOf(step);
  return step[action] === true ? action : `${action} ${JSON.stringify(step[action])}`;
}

export class Journey {
  #console = [];

  constructor({ plan, page, server, project }) {
    Object.assign(this, { plan, page, server, project });
    this.workbench = new Workbench(page);
    this.folder = join(outputFolder, plan.name);
    this.earlierLogs = new Set(this.#hostLogs());
    this.steps = plan.steps.map((step) => ({
      action: describeStep(step),
      status: 'not reached',
      checks: checksOf(step).map(({ name, expected }) => ({ name, expected })),
    }));
    page.on('console', (message) => this.#console.push(`${message.type()}: ${message.text()}`));
    page.on('pageerror', (error) => this.#console.push(`uncaught: ${error.stack}`));
  }

  #hostLogs() {
    return globSync(HOST_LOGS, { cwd: this.server.logFolder });
  }

  async #screenshot(index, moment) {
    const name = `${String(index + 1).padStart(2, '0')}-${moment}.png`;
    await this.page.screenshot({ path: join(this.folder, name), caret: 'initial' });
    this.steps[index][moment] = name;
  }

  async #waitFor({ name, expected, observe, agree }, result) {
    const look = async () => {
      result.passed = false;
      result.seen = (await observe(this.workbench, expected)) ?? null;
      result.passed = agree(expected, result.seen);
      if (result.passed) return;
      const [wanted, seen] = [expected, result.seen].map((value) => JSON.stringify(value));
      throw new Error(`${name}\nexpected ${wanted}\nbut saw  ${seen}`);
    };
    await expect(look).toPass({ timeout: DEADLINE_MS, intervals: [100, 250, 500] });
  }

  async #takeStep(step, index) {
    const result = this.steps[index];
    const [action] = actionsOf(step);
    const started = Date.now();
    result.status = 'failed';
    await this.#screenshot(index, 'before');
    try {
      await actions[action].perform(this.workbench, step[action], this);
      for (const [at, check] of checksOf(step).entries())
        await this.#waitFor(check, result.checks[at]);
      result.status = 'passed';
    } finally {
      result.durationMs = Date.now() - started;
      await this.#screenshot(index, 'after');
    }
  }

  #writeEvidence(outcome) {
    const folders = {
      '<workspace>': this.project.root,
      '<editor>': this.server.home,
      '<repository>': repository,
    };
    const logs = { 'logs/browser.log': this.#console.join('\n') };
    for (const path of this.#hostLogs().filter((path) => !this.earlierLogs.has(path))) {
      logs[`logs/${basename(path)}`] = readFileSync(join(this.server.logFolder, path), 'utf8');
    }
    for (const [name, text] of Object.entries(logs)) {
      if (text) writeFiles(this.folder, { [name]: scrub(text, folders) });
    }
    const results = { plan: this.plan.name, about: this.plan.about, ...outcome, steps: this.steps };
    const scrubText = (_, value) => (typeof value === 'string' ? scrub(value, folders) : value);
    writeFiles(this.folder, { 'results.json': `${JSON.stringify(results, scrubText, 2)}\n` });
  }

  async follow() {
    const started = Date.now();
    const outcome = { status: 'failed' };
    try {
      await this.page.goto(this.server.addressOf(this.project.root));
      await this.workbench.waitUntilReady();
      for (const [index, step] of this.plan.steps.entries()) {
        await test.step(this.steps[index].action, () => this.#takeStep(step, index));
      }
      outcome.status = 'passed';
    } catch (error) {
      outcome.error = stripVTControlCharacters(error.message);
      throw error;
    } finally {
      this.#writeEvidence({ ...outcome, durationMs: Date.now() - started });
    }
  }
}
