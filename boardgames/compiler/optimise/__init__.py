"""The third pass: what LLVM cannot see for itself, done on the low-level IR."""
