// One Playwright test for each plan that suite.mjs names, all on the server that it started.
import { cpSync } from 'node:fs';
import { basename } from 'node:path';
import { test } from '@playwright/test';
import { createProject } from '../../lib/project.mjs';
import { Server } from '../lib/server.mjs';
import { Journey } from './journey.mjs';
import { readPlan, workspaceFolder } from './plan.mjs';

const session = JSON.parse(process.env.JTR_JOURNEYS);
const server = new Server(session.server);

for (const path of session.paths) {
  const { plan } = readPlan(path);
  const { workspace, toolkit, files = {}, settings } = plan.setup;

  test(plan.name, async ({ page }) => {
    const project = await createProject({}, { toolkit, folder: basename(workspace) });
    try {
      cpSync(workspaceFolder(workspace), project.root, { recursive: true });
      project.write(files);
      server.writeSettings(settings);
      await new Journey({ plan, page, server, project }).follow();
    } finally {
      await page.close();
      server.endExtensionHosts();
      await project.remove();
    }
  });
}
