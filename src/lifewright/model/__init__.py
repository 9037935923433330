"""Rules, grids and cells as plain values. Nothing here does I/O or compiles."""
