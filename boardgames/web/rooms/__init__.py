"""Games in progress: their seats, clocks and files."""
