"""One target for each parser. The only outcomes are a sound result and a LifeError."""

from fuzz.targets import census, checkpoint, formats, strings, viewer

TARGETS = formats.TARGETS | {
    "strings": strings.TARGET,
    "checkpoint": checkpoint.TARGET,
    "census": census.TARGET,
    "viewer": viewer.TARGET,
}
