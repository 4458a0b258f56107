"""The `cells` architecture: small networks on the patterns around the cells of a grid."""
