"""One module a file format. `catalog` picks among them; nothing here runs a pattern."""
