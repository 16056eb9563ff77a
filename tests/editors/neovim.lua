-- Run by `run`, with the arena's variant open.

local function test()
  assert(vim.wait(10000, function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end), 'the server did not attach')
  vim.api.nvim_buf_set_lines(0, -1, -1, false, { 'Health < 3 -> Stlak' })
  assert(vim.wait(10000, function() return #vim.diagnostic.get(0) == 1 end), 'no error came')
  assert(vim.diagnostic.get(0)[1].message:find("did you mean 'Fight.Stalk'"), 'the error is another')

  vim.api.nvim_win_set_cursor(0, { vim.fn.line('$'), 15 })
  vim.lsp.buf.code_action({ apply = true })
  assert(vim.wait(10000, function() return #vim.diagnostic.get(0) == 0 end), 'the quick fix did not help')

  vim.api.nvim_win_set_cursor(0, { vim.fn.line('$'), 22 })
  vim.lsp.buf.definition()
  assert(vim.wait(10000, function() return vim.fn.expand('%:t') == 'boss.fsm' end), 'it did not go to the base')
  assert(vim.fn.getline('.') == '[Fight.Stalk]', 'it went to another line')
end

local passed, failure = pcall(test)
io.stdout:write(passed and 'Neovim: passed\n' or failure .. '\n')
vim.cmd(passed and 'qall!' or 'cquit')
