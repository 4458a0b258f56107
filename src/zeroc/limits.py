"""Limits of size and nesting. Input past one is refused at once. See docs/input.md."""

FILE_BYTES = 128 * 2**20
"""A file that is read at once."""
DOCUMENT_BYTES = 4 * 2**30
"""A PDF, a file of pixels or an array, which are read in parts."""
TEXT_BYTES = 16 * 2**20
"""A grid as text or JSON, or an ARC task."""
LABEL_BYTES = 2**30
"""A COCO or LabelMe file."""
PIXELS = 64_000_000
"""Pixel art or a photograph, before it is reduced."""
PAGE_PIXELS = 175_000_000
"""One page of a drawing. 36×48 inches at 300 dpi are 156 million."""
PAGE_SIDE = 65_000
NOMINAL_SIDE = 1_000_000
"""A vector page's side at its nominal size. A larger page than is read is rendered smaller."""
PAGES = 10_000
STROKE_PIXELS = 12_000_000
"""The summed length of the strokes on one page of a drawing."""
TEXTURE_STROKES = 40_000
"""The strokes of one page that are crowded as in a halftone, far past any text or drawing."""
GRID_SIDE = 1024
"""Cells along each side of a grid, after an enlargement is undone."""
COLORS = 64
"""Colours in pixel art."""

CONCEPT_FILE_BYTES = 16 * 2**20
INK_SIDE = 256
"""Pixels along the picture of a symbol's ink."""
WORD = 200
"""Letters in a word or a pattern that a concept asks for."""
DEPTH = 16
"""Levels of concepts within concepts."""
PARTS = 40
"""Parts at one level of a concept."""
FIGURE_PARTS = 200
"""Parts of a concept with a layout."""
LEAVES = 1000
"""Primitive parts of a concept, counted through all levels."""

CANDIDATES = 30_000
"""Masks that one pack proposes in one picture."""
BOX_CELLS = 6_000_000
"""The summed area of the boxes that one pack examines in one picture."""
MASK_CELLS = 4_000_000
"""The summed area of the masks that one pack scores in one picture."""
PAIRS = 1_000_000
"""Pairs of masks whose relations are scored in one picture."""
STEPS = 50_000_000
"""Partial assignments that one search looks at, times the pairs of masks in each."""
MATCHES = 50_000
"""Matches of one concept in one picture."""
MATCH_CELLS = 400_000_000
"""The summed area of the boxes of all masks that are kept for one picture."""
STORE_BYTES = 2**30
"""All the readings that are kept on disk."""
KEPT_PIXELS = 450_000_000
"""The pages of a project that one process keeps read, such as 50 of A4 at 300 dpi."""
PROJECT_BYTES = 2 * 2**30
"""A project with its documents."""
PROJECT_TEXT_BYTES = 64 * 2**20
DISCOVERED = 80
"""The shapes that discovery learns. Of more, it takes the commonest."""

PARSE_PARTS = 2000
"""Parts in the parse of one picture."""
RULE_THINGS = 192
"""Objects, strokes and shapes in one picture that a rule is learned from."""
RULE_PICTURES = 1000
RULE_PAIRS = 2_000_000
"""Pairs of those things in all pictures, as if each were as full as the fullest."""
