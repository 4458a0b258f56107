"""Training of packs."""
