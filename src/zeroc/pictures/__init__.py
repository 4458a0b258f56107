"""Pictures, masks, and the readers that turn what users bring into them."""
