"""Two-state rules on the 3x3 neighbourhood: as tables, as text, and as circuits."""
