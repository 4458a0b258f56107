"""The shapes that a written concept may name, and their relations, computed from geometry."""
