"""The front end for drawings: from a page to its strokes, shapes and symbols.

A page is made even (`paper`). It is halved, or more, if its pen is wider than 5.5 pixels; a picture
of up to 2 megapixels is left alone up to 7.5, and doubled under 2.8. A U-Net (`layers`) then finds
ink, the middles of strokes, text and fills. Its tiles are joined before anything else, so nothing
later knows of a tile's edge. A learned symbol is found in four steps:

1. Anchors (`poses`). Each stroke that leaves a corner, junction or end of the example is laid on
   each such stroke of the page, at every size that its length allows. So is each closed shape. A
   pose is dropped after a few points without ink of their direction, which makes size and angle
   nearly free.
2. Fitting by closest points (`fitting`). The figure may stretch, change its proportions and wobble,
   and each part may shift. A part takes whatever ink lies there, such as a stretch of a wire.
3. Terms (`judge`). Small networks price each part, the ink that no part explains, the likeness of
   the ink as a whole, and the bending and size. A greater flaw never costs less. A last term weighs
   the page's other candidates (`context`).
4. The score is the sigmoid of minus the terms' sum, fitted to be the chance of a right match on
   generated sheets.
"""
