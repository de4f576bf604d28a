import os
import shutil
import subprocess
import sys

import pytest

from boardgames import __version__


def test_help_imports_nothing_heavy():
    code = "import sys; from boardgames.cli.app import run; run(['--help']); print(*sys.modules)"
    words = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "solve" in words
    assert not {"numba", "llvmlite", "numpy", "textual", "matplotlib", "dask"} & set(words)


def test_version(bg):
    assert bg("--version").out == f"boardgames {__version__}\n"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("analyze chess", "unknown game 'chess'"),
        ("analyze connect4 --rows 21", "rows must be from 4 to 20"),
        ("analyze connect4 --rows 4 --cols 4 --connect 5", "does not fit"),
        ("analyze checkers --size 7", "size must be 6, 8 or 10"),
        ("analyze checkers --rows 6", "--rows"),
        ("analyze connect4 --evaluator material", "unknown evaluator"),
        ("analyze connect4 --table-mb 0", "table must be"),
        ("perft connect4 --depth -1", "depth must be"),
        ("perft connect4 --depth 1 --moves 1111111", "column 1 is full"),
        ("perft connect4 --depth 1 --position 012", "42 digits"),
        (f"perft connect4 --depth 1 --position 1{'0' * 41}", "floating disc"),
        ("perft checkers --depth 1 --position B", "PDN FEN"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(bg, line, cause):
    ran = bg(*line.split())
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err and ran.err.count("\n") == 1


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_shell_init_shares_bg_with_the_builtin(bg, shell, tmp_path):
    if shutil.which(shell) is None:
        pytest.skip(f"{shell} is not installed")
    script = bg("shell-init", shell).out + "\nbg --version\nbg %1\n"
    ran = subprocess.run(
        [shell, "-c", script], capture_output=True, text=True, env=os.environ | {"HOME": tmp_path}
    )
    assert ran.stdout == f"boardgames {__version__}\n"
    assert "bg" in ran.stderr and "No such command" not in ran.stderr
