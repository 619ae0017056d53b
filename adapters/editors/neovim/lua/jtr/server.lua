-- Starts `jtr serve`, and talks to it.
local M = {}

-- How long a command waits for a server that is still starting.
local START_PATIENCE_MS = 10000
local LEVELS = { vim.log.levels.ERROR, vim.log.levels.WARN }

local saves_first = true
local last_client_id
local watch_states = {}
local postponed_counts = {}

function M.notify(text, level)
  vim.notify('jtr: ' .. text, level or vim.log.levels.INFO)
end

function M.last_client()
  return last_client_id and vim.lsp.get_client_by_id(last_client_id)
end

function M.is_watching(client)
  return (watch_states[client.id] or 'off') ~= 'off'
end

--- Calls `act` with `preferred`, or else the server of this buffer, or else any.
function M.with_client(act, preferred)
  local client = preferred
  if not client then
    local filetypes = vim.lsp.config.jtr.filetypes
    local has_own = vim.bo.buftype == '' and vim.list_contains(filetypes, vim.bo.filetype)
    local can_start = has_own and vim.fn.executable(vim.lsp.config.jtr.cmd[1]) == 1
    vim.wait(can_start and START_PATIENCE_MS or 0, function()
      client = not has_own and M.last_client()
        or vim.lsp.get_clients({ name = 'jtr', bufnr = has_own and 0 or nil })[1]
      return client ~= nil
    end)
  end
  if client then
    act(client)
  else
    M.notify('No server is running. Open a test file, or see :checkhealth jtr.', LEVELS[1])
  end
end

--- Shows an error to the user in place of calling `on_result`.
function M.request(client, method, params, on_result)
  client:request(method, params, function(problem, result)
    if problem then
      M.notify(problem.message, vim.log.levels.ERROR)
    elseif on_result then
      on_result(result)
    end
  end)
end

--- Tests run as they are on disk.
function M.save(client)
  for buffer in pairs(saves_first and client.attached_buffers or {}) do
    vim.api.nvim_buf_call(buffer, function()
      vim.cmd('silent! update')
    end)
  end
end

function M.execute(client, command, targets)
  M.save(client)
  last_client_id = client.id
  M.request(client, 'workspace/executeCommand', { command = command, arguments = targets })
end

function M.cancel_all()
  for _, client in ipairs(vim.lsp.get_clients({ name = 'jtr' })) do
    M.request(client, 'workspace/executeCommand', { command = 'jtr.cancel' })
  end
end

function M.setup(options, listener)
  saves_first = options.save
  local function client_of(context)
    return vim.lsp.get_client_by_id(context.client_id)
  end
  local function run_lens(lens, context)
    M.execute(client_of(context), lens.command, lens.arguments)
  end
  vim.lsp.config('jtr', {
    cmd = options.cmd,
    filetypes = options.filetypes,
    root_markers = { '.git', { 'package.json', 'deno.json', 'deno.jsonc' } },
    init_options = vim.tbl_extend('force', options.settings, { runEvents = true }),
    commands = {
      ['jtr.run'] = run_lens,
      ['jtr.runRelated'] = run_lens,
      ['jtr.coverage'] = run_lens,
      ['jtr.updateSnapshots'] = run_lens,
      ['jtr.debug'] = function(lens, context)
        listener.on_debug(client_of(context), lens.arguments)
      end,
    },
    handlers = {
      ['jtr/runEvents'] = function(_, batch, context)
        local client = client_of(context)
        if client then
          listener.on_events(client, batch)
        end
      end,
      ['jtr/verdictsChanged'] = function(_, change, context)
        local client = client_of(context)
        if client then
          listener.on_verdicts(client, change)
        end
      end,
      ['jtr/watchChanged'] = function(_, watch, context)
        watch_states[context.client_id] = watch.state
        if watch.state == 'running' then
          return
        end
        if watch.postponed and not postponed_counts[context.client_id] then
          M.notify('End-to-end tests are due. :Jtr due runs them.')
        end
        postponed_counts[context.client_id] = watch.postponed
      end,
      ['window/showMessage'] = function(_, shown)
        M.notify(shown.message, LEVELS[shown.type])
      end,
    },
    on_init = function(client)
      M.request(client, 'jtr/verdicts', vim.empty_dict())
    end,
    on_exit = listener.on_exit,
    on_attach = function(client, buffer)
      listener.on_attach(client, buffer)
      if options.lenses then
        vim.lsp.codelens.enable(true, { bufnr = buffer })
      end
    end,
  })
  vim.lsp.enable('jtr')
end

return M
