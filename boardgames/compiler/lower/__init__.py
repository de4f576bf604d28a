"""The first pass: from a function's source to a small tree with Python's order of evaluation."""
