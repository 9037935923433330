"""Pictures of a world: stills, animations and charts of its population."""
