"""The documented set-up, in a real headless Neovim where there is one."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

GUIDE = (Path(__file__).parents[2] / "docs/language-server.md").read_text("utf-8")
SESSION = """
vim.cmd.edit("a.md")
local function until_marks(count)
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == count end), "no diagnostics")
end
until_marks(1)
vim.api.nvim_buf_set_lines(0, 0, 0, false, { "It kicked the bucket.", "" })
until_marks(2)
local mark = vim.diagnostic.get(0, { lnum = 2 })[1]
local words = vim.api.nvim_buf_get_text(0, mark.lnum, mark.col, mark.end_lnum, mark.end_col, {})
vim.api.nvim_win_set_cursor(0, { 3, mark.col })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
until_marks(1)
vim.cmd.write()
io.stdout:write(vim.json.encode(words))
"""


def has_neovim():
    check = ["nvim", "--clean", "--headless", "+if has('nvim-0.11') | quit | else | cquit | endif"]
    return shutil.which("nvim") and subprocess.run(check, capture_output=True).returncode == 0


@pytest.mark.skipif(not has_neovim(), reason="needs Neovim 0.11 or later")
def test_neovim_marks_an_idiom_and_rewrites_it(save, environment, tmp_path):
    page = save("a.md", "😀 é He spilled the *beans*.\r\n")
    save("session.lua", re.search(r"```lua\n(.*?)```", GUIDE, re.DOTALL)[1] + SESSION)
    environment = environment | {"XDG_STATE_HOME": str(tmp_path)}
    ran = subprocess.run(["nvim", "--clean", "-l", "session.lua"], env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert json.loads(ran.stdout) == ["spilled the *beans"]
    assert page.read_bytes().decode() == "It kicked the bucket.\r\n\r\n😀 é He revealed the *secret*.\r\n"
