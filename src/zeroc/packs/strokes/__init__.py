"""The architecture for strokes in shaded pictures: a dense network, grouping, and two heads."""
