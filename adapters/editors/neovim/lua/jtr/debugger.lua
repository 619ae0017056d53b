-- Has nvim-dap start jtr, which hands the debugger on to the tests.
local debug_events = require('jtr.debug_events')
local server = require('jtr.server')

local M = {}

-- nvim-dap waits for its providers, so a slow answer must not hold up its menu for long.
local PROVIDER_PATIENCE_MS = 5000

local on_events

local function params_for(client, targets)
  return { include = targets, eventSocket = debug_events.socket_for(client, on_events) }
end

local function find_dap()
  local is_installed, dap = pcall(require, 'dap')
  return is_installed and dap or nil
end

--- The configurations, or nil if nvim-dap lacks an adapter for one of them.
local function adapt(dap, configurations)
  for _, configuration in ipairs(configurations) do
    -- Outside VS Code, js-debug knows itself only by this name.
    if configuration.type == 'node' and dap.adapters['pwa-node'] then
      configuration.type = 'pwa-node'
    end
    if not dap.adapters[configuration.type] then
      return nil
    end
  end
  return configurations
end

local function run_in_turn(dap, configurations)
  local configuration = table.remove(configurations, 1)
  if configuration then
    dap.run(configuration, {
      new = true,
      after = vim.schedule_wrap(function()
        run_in_turn(dap, configurations)
      end),
    })
  end
end

--- Without nvim-dap or its adapter, the tests wait for a debugger, and jtr says how to attach.
function M.start(client, targets)
  local dap = find_dap()
  if not dap then
    return server.execute(client, 'jtr.debug', targets)
  end
  server.save(client)
  server.request(client, 'jtr/debugSessions', params_for(client, targets), function(answer)
    local configurations = adapt(dap, answer.configurations)
    if not configurations then
      return server.execute(client, 'jtr.debug', targets)
    end
    for _, problem in ipairs(answer.problems) do
      server.notify(problem, vim.log.levels.ERROR)
    end
    for _, notice in ipairs(answer.notices) do
      server.notify(notice)
    end
    run_in_turn(dap, configurations)
  end)
end

--- For the test at the cursor, and for its file.
local function configurations_for(buffer)
  local client = vim.lsp.get_clients({ name = 'jtr', bufnr = buffer })[1]
  local offered = {}
  local uri = vim.uri_from_bufnr(buffer)
  local choices = { { 'nearest test', vim.fn.line('.') - 1 }, { 'file' } }
  for _, choice in ipairs(client and choices or {}) do
    local params = params_for(client, { { uri = uri, line = choice[2] } })
    local answer = client:request_sync('jtr/debugSessions', params, PROVIDER_PATIENCE_MS)
    local configurations = vim.tbl_get(answer or {}, 'result', 'configurations') or {}
    for _, configuration in ipairs(adapt(find_dap(), configurations) or {}) do
      configuration.name = ('%s (%s)'):format(configuration.name, choice[1])
      table.insert(offered, configuration)
    end
  end
  return offered
end

--- Attaches to each process that waits for a debugger. The server tells of its own runs' waits.
function M.take(batch)
  local dap = find_dap()
  for _, event in ipairs(dap and batch.events or {}) do
    if event.attach and adapt(dap, { event.attach }) then
      dap.run(event.attach, { new = true })
    elseif event.attach and vim.startswith(batch.runId, 'debug:') then
      server.notify(event.message)
    end
  end
end

--- Also adds the configurations to the menu of `dap.continue()`.
function M.setup(listener)
  on_events = listener
  local dap = find_dap()
  if dap and dap.providers then
    dap.providers.configs.jtr = configurations_for
  end
end

return M
