"""What Lifewright needs from the operating system: limits, safe files, Ctrl-C."""
