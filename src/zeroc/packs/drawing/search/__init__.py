"""Where a layout may lie on a page: poses from anchors, and fitting by closest points."""
