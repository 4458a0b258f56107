"""Acquisition: from a picture to a concept graph (section 2.3 of the paper)."""
