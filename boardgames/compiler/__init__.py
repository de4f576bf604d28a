"""Turns a search and a game's plain-Python rules into machine code, cached on disk."""
