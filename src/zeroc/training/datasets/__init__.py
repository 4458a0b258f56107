"""Labelled pictures that users bring."""
