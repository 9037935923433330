"""The Windows console, against stand-ins for the few calls that it makes."""

import ctypes
import sys
from types import SimpleNamespace

import pytest

import lifewright as lw
from lifewright.terminal.device import ENTER, LEAVE
from lifewright.terminal.windows import WindowsDevice


class Console:
    def __init__(self):
        self.mode, self.typed, self.is_modern = 2, [], True

    def get_mode(self, _handle, mode):
        mode.contents.value = self.mode
        return 1

    def set_mode(self, _handle, mode):
        self.mode = mode if self.is_modern else self.mode
        return self.is_modern


@pytest.fixture
def console(monkeypatch):
    console = Console()
    runtime = SimpleNamespace(
        get_osfhandle=int, kbhit=lambda: bool(console.typed), getch=lambda: console.typed.pop(0)
    )
    system = SimpleNamespace(GetConsoleMode=console.get_mode, SetConsoleMode=console.set_mode)
    monkeypatch.setitem(sys.modules, "msvcrt", runtime)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=system), raising=False)
    return console


def test_keys_are_named(console):
    console.typed = [b"n", b"\xe0", b"M", b"\x00", b"H", b"\xe0", b"Q", b" "]
    assert list(filter(None, WindowsDevice().keys(1))) == ["n", "right", "up", " "]
    assert WindowsDevice().keys(0.001) == []


def test_the_console_is_restored_after_ctrl_c(console, capfd):
    device, modes, console.typed = WindowsDevice(), [], [b"\x03"]
    with pytest.raises(KeyboardInterrupt), device.taken():
        device.keys(modes.append(console.mode) or 0)
    assert (modes, console.mode, capfd.readouterr().out) == ([7], 2, ENTER + LEAVE)


def test_an_old_console_is_refused(console, capfd):
    console.is_modern = False
    with pytest.raises(lw.LifeError, match="Windows Terminal"), WindowsDevice().taken():
        pass
    assert capfd.readouterr().out == ""
