"""Supervised training of `cells` packs."""
