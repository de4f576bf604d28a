"""Learning a model from the rules alone, by self-play."""
