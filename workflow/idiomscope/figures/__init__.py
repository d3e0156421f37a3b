"""What an analysis needs to draw its figures in the shared style."""
