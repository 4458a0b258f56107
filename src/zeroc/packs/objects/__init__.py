"""The `objects` architecture: separate objects in RGB pictures."""
