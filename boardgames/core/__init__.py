"""The interfaces and value types that everything else builds on."""
