"""The processes in which all rules and searches run."""
