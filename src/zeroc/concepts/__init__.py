"""Concept graphs and their files. Nothing here knows about pixels."""
