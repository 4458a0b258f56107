"""From a page to its strokes, fills and text, and the indexes that every search shares."""
