"""Packs: learned primitives, their networks and their file format."""
