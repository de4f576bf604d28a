"""The command line: one small file a verb."""

from boardgames.cli.app import main

__all__ = ["main"]
