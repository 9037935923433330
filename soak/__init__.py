"""The differential soak: random cases on every engine and on Golly. See docs/checking.md."""
