"""Symbols that are found with no example.

1. `blobs` cuts each page into things that may be symbols: no letters, wires or frames.
2. `repeats` groups the blobs of one shape, and chooses an example of each group.
3. `legends` instead pairs each symbol of a legend with the name beside it.
4. `discover` learns those examples, and counts them like any others.
"""
