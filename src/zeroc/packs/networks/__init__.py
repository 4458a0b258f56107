"""What the front ends' networks are made of. Each network is written once, and runs in three ways.

Its forward pass uses `layers` and `ops`, which act on whatever kind of array they are given. For
answers that is a NumPy array, or, in a convolutional pass, a symbol from which `graph` builds a
model for ONNX Runtime. In training it is a torch tensor (`zeroc.training.backing`).
"""
