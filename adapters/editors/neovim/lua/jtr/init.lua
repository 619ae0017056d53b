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

local function execute(command)
  server.with_client(function(client)
    server.execute(client, command, {})
  end)
end

--- Runs the targets of one file. A source file stands for the tests that it affects.
local function run_file(client, targets)
  local uri = targets[1].uri
  server.request(client, 'jtr/file', { uri = uri }, function(file)
    -- A file with such a name is meant as a test, so the server should say why it does not run.
    local is_test = file or uri:find('[._]test%.%w+$') or uri:find('[._]spec%.%w+$')
    server.execute(client, is_test and 'jtr.run' or 'jtr.runRelated', targets)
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
  with_nearest(run_file)
end

function M.debug()
  with_nearest(debugger.start)
end

function M.file()
  local uri = vim.uri_from_bufnr(0)
  server.with_client(function(client)
    run_file(client, { { uri = uri } })
  end)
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

--- Runs the end-to-end tests that the watch has left.
function M.due()
  server.with_client(function(client)
    server.execute(client, 'jtr.runDue', {})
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
  'due',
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
  local function on_events(client, batch)
    signs.take_events(client, batch)
    output.take(client, batch)
    debugger.take(batch)
  end
  server.setup(M.options, {
    on_debug = debugger.start,
    on_attach = signs.attach,
    on_exit = signs.forget_running,
    on_verdicts = signs.take_verdicts,
    on_events = on_events,
  })
  debugger.setup(on_events)
  define_command()
end

return M
