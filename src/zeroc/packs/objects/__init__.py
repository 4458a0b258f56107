"""The `objects` architecture: separate objects in RGB pictures.

The finder, a small U-Net, sees the picture at the area of 256×256 and proposes masks. The judge
scores a mask from a 32×32 crop round it, and a pair from their descriptions and offset. Two
neighbouring proposals are joined if the judge scores their union above each of them.
"""
