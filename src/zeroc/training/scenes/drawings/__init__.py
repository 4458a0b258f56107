"""Generated drawings. A point is a complex number: column + row·i."""
