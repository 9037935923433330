"""The algorithms that advance a world, all behind `protocol.Engine`."""
