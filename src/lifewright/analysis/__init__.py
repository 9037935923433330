"""What a pattern does when it is run."""
