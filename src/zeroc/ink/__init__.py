"""Copies of an example's own ink. Nothing here is learned: it is all computed.

1. `capture` keeps the ink in a box, and says which of it is the symbol's.
2. `proposals` and `anchors` find places whose edges run as the example's do. In vectors, `paths`
   finds its replicas first, and `habit` doubts the other places.
3. `alignment` makes each pose exact, and `sighting` cuts the place out.
4. `comparison` says what a place lacks and what it has besides.
5. `weighing` lets a document's copies set the standard, and groups the variants. In a scan it adds
   the energy of a network, the verifier, to which `views` shows the example and each place.
6. `contest` decides between two symbols at one place, by the ink in which they differ.
"""
