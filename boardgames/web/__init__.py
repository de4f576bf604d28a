"""`bg web`: the server behind the page in `static`. It runs no game's code itself."""
