"""A runner whose trials do not freeze the picture.

`auto` races rival engines in trials that grow with the run, and nothing moves during one. That
suits a job, but after ten minutes of play a trial would take half a minute.
"""

from lifewright.engines.runner import Runner
from lifewright.engines.trials import Trials
from lifewright.model.world import World
from lifewright.system.limits import Limits

_LONGEST_TRIAL_SECONDS = 0.08
# Once trials have reached that length, there is one in about five seconds of stepping.
_LATE_EARNINGS = 0.1
# A slice this long is part of a jump, which has no frames to hold up and gains by long trials.
_JUMP_SLICE_SECONDS = 0.09


class _ShortTrials(Trials):
    def earn(self, seconds: float) -> None:
        if seconds < _JUMP_SLICE_SECONDS and self._next_seconds >= _LONGEST_TRIAL_SECONDS:
            self._next_seconds = _LONGEST_TRIAL_SECONDS
            seconds *= _LATE_EARNINGS
        super().earn(seconds)


class LiveRunner(Runner):
    """A `Runner` for steps that someone is watching."""

    def __init__(self, world: World, engine: str, limits: Limits, ahead: int) -> None:
        super().__init__(world, engine, limits, ahead)
        if self._pilot:
            self._pilot.trials = _ShortTrials(limits, self._pilot.say)
