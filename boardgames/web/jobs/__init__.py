"""What worker processes do. Each job takes plain data and returns JSON."""
