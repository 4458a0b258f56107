"""Seeded scene generators, and the geometry that labels them. Never used at inference."""
