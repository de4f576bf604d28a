"""The last pass: from the low-level IR, through LLVM's public interface, to an object file."""
