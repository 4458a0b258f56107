"""What is exact in a grid, and so is computed: connectedness, area, holes and equality."""
