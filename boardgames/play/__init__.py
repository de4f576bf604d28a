"""A game in progress: players, levels, history and saved games. No terminal I/O."""
