"""The architecture for strokes in shaded pictures: a dense network, grouping, and two heads.

1. `network` answers on a lattice of sites. If a ground cell is not about three sites wide, `sites`
   reads the picture again at the scale where it is.
2. `grouping` proposes masks from the links. Several thresholds give other readings where the
   network is unsure.
3. Two heads score a mask and a pair of masks, from what `pooling` gathers under them and from boxes
   on the predicted ground.
"""
