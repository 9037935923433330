"""Animation in a terminal.

player     the loop: keys, pace and status line
scene      the picture: cells and border, through a `camera`, as the lines of `picture`
screen     take the terminal over, draw on it, and give it back
keys       the names of the keys that a terminal sends
posix, windows    what differs between systems, behind `device`
"""
