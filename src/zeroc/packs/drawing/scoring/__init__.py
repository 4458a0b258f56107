"""What is measured about a fitted layout, and the learned cost of each measure."""
