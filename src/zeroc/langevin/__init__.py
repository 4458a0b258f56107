"""Label-conditioned energy-based models (section 2.2) and their sampler."""
