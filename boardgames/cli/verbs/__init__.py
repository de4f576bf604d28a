"""One module a verb. Each has `register(app)`, which `build_app` finds and calls."""
