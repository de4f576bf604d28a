"""Whole games in Portable Draughts Notation."""
