"""The packs without weights that relate a drawing's symbols: by its words and by its wires."""
