"""The `cells` architecture: small networks on the patterns around the cells of a grid.

`links`, or `corners` for outlines that merge, proposes masks. One network pools a mask's patterns
into an embedding and an output per concept. Another scores two embeddings, the differences of their
boxes, colours and moments, and the patterns where the masks meet, within a relation's `reach`.

All are trained by cross-entropy, with corrupted masks and the proposer's own mistakes as negatives.
Platt scaling on held-out scenes of the primitives then calibrates each output.
"""
