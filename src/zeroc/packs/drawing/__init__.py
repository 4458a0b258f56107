"""The front end for drawings: from a page to its strokes, shapes and symbols."""
