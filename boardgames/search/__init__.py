"""Searches that know no game. Each is plain Python that also compiles."""
