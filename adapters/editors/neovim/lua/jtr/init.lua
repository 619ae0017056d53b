-- Runs and debugs JavaScript and TypeScript tests through `jtr serve`. See :help jtr.
local debugger = require('jtr.debugger')
local output = require('jtr.output')
local server = require('jtr.server')
local signs = require('jtr.signs')

local M = {}

local DEFAULTS = {
  cmd = { 'jtr', 'serve' },
  filetypes = { 'javascript', 'javascriptreact', 'typescript', 'typescriptreact' },
  settings = {},
  lenses = true,
  save = true,
  signs = { passed = '✓', failed = '✗', skipped = '○', running = '…' },
}

--- What `setup` was given, over the defaults; nil before it.
M.options = nil

local function execute(command, targets)
  server.with_client(function(client)
    server.execute(client, command, targets or {})
  end)
end

--- Outside any test, the whole file is nearest.
local function with_nearest(act)
  local buffer, line = vim.api.nvim_get_current_buf(), vim.fn.line('.') - 1
  server.with_client(function(client)
    local uri = vim.uri_from_bufnr(buffer)
    local params = { uri = uri, position = { line = line, character = 0 } }
    server.request(client, 'jtr/testsAt', params, function(tests)
      act(client, { { uri = uri, line = #tests > 0 and line or nil } })
    end)
  end)
end

function M.nearest()
  with_nearest(function(client, targets)
    server.execute(client, 'jtr.run', targets)
  end)
end

function M.debug()
  with_nearest(debugger.start)
end

function M.file()
  execute('jtr.run', { { uri = vim.uri_from_bufnr(0) } })
end

function M.all()
  execute('jtr.run')
end

function M.failed()
  execute('jtr.runFailed')
end

function M.changed()
  execute('jtr.runChanged')
end

function M.last()
  server.with_client(function(client)
    server.execute(client, 'jtr.runLast', {})
  end, server.last_client())
end

--- Turns continuous runs of the whole workspace on or off.
function M.watch()
  server.with_client(function(client)
    local is_on = server.is_watching(client)
    server.execute(client, is_on and 'jtr.stopWatching' or 'jtr.watch', {})
    if is_on then
      server.notify('Stopped watching.')
    end
  end)
end

M.stop = server.cancel_all
M.output = output.toggle
M.clear = signs.clear

local ACTIONS = {
  'nearest',
  'file',
  'last',
  'failed',
  'changed',
  'all',
  'watch',
  'debug',
  'stop',
  'output',
  'clear',
}

local function define_command()
  vim.api.nvim_create_user_command('Jtr', function(call)
    local action = call.fargs[1] or 'nearest'
    if vim.list_contains(ACTIONS, action) then
      M[action]()
    else
      server.notify(':Jtr takes one of: ' .. table.concat(ACTIONS, ', '), vim.log.levels.ERROR)
    end
  end, {
    desc = 'Run or debug tests',
    nargs = '?',
    complete = function(typed)
      return vim.tbl_filter(function(action)
        return vim.startswith(action, typed)
      end, ACTIONS)
    end,
  })
end

function M.setup(options)
  M.options = vim.tbl_deep_extend('force', DEFAULTS, options or {})
  signs.setup(M.options.signs)
  server.setup(M.options, {
    on_debug = debugger.start,
    on_events = function(client, batch)
      signs.take(client, batch)
      output.take(client, batch)
    end,
  })
  debugger.offer_configurations()
  define_command()
end

return M
