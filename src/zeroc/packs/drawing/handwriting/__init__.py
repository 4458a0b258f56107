"""Bending one handwritten character onto another."""
