"""The command line: one small file a verb."""

from boardgames.cli.process import main

__all__ = ["main"]
