"""A learned evaluator: what it sees of a state, its network, and its file."""
