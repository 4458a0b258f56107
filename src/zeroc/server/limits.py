"""What one request may cost, on top of `zeroc.limits`. See docs/workbench.md."""

FILE_BYTES = 16 * 2**20
REQUEST_BYTES = 24 * 2**20
"""Room for one file in base64."""
GRID_SIDE = 256
GRIDS = 100
"""Grids in one file, and pictures in one call of `learn`."""
ANSWER_PIXELS = 1_000_000
"""The summed area of the matches in one JSON answer."""
SECONDS = 15.0
"""From the start of a job to its answer."""
WORKERS = 8
"""Jobs that run at once. Further ones wait their turn."""

DOCUMENT_BYTES = 256 * 2**20
"""A file that the page opens."""
PAGES = 1000
PLACES = 5000
"""Matches on one page."""
PAGE_SECONDS = 600.0
"""For one of the page's jobs, which its user can stop."""
