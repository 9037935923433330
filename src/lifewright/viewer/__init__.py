"""The browser viewer: a server on loopback, and the page in `static/`.

    server, guard, routes    the socket, who may ask, and what may be asked
    frames, commands         the two kinds of request: a picture of a window, and a change
    session                  the one pattern on show, with its undo history
    running, stills          that pattern on an engine, stepped on a thread of its own
    edits, files             new worlds from old, and from and to bytes
    identifier               what a selection is

The page owns the camera and nothing else, so a reload loses nothing. The routes are private to it.
"""
