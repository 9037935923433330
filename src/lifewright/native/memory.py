"""Memory that Python owns and kernels address."""

PAGE = 4096


class Buffer:
    """Zeroed bytes that stay where they are until dropped.

    They start `phase` bytes into a page. Processors guess whether a load depends on a store from
    the address within the page, so a kernel's source and target should differ in phase.
    """

    def __init__(self, size: int, phase: int = 0) -> None:
        import ctypes

        storage = bytearray(size + PAGE)
        start = ctypes.addressof(ctypes.c_char.from_buffer(storage))
        skipped = (phase - start) % PAGE
        self.address = start + skipped
        self.view = memoryview(storage)[skipped : skipped + size]
