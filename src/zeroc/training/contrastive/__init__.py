"""Contrastive training of energy-based packs (section 2.4, Algorithm 2)."""
