"""The adapter for easyAI, whose interface leaves the turns and the result to custom."""
