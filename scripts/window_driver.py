"""Drives the real window as a person does, for scripts/screenshots.

Keys go through xdotool. Controls are found by the names that a screen reader hears, so no step depends on the layout.
"""

import contextlib
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, TypeVar

import dbus

ROOT = "/org/a11y/atspi/accessible/root"
ACCESSIBLE, COMPONENT = "org.a11y.atspi.Accessible", "org.a11y.atspi.Component"
PROPERTIES = "org.freedesktop.DBus.Properties"
LABEL = 29  # The role's number in AT-SPI.
FOCUSED = 12  # The state's.
PATIENCE = 30  # seconds

Address = tuple[str, str]  # A program on the bus, and one of its objects.
Found = TypeVar("Found")


def run(*arguments: object) -> str:
    return subprocess.run([str(it) for it in arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def accessibility_bus() -> dbus.bus.BusConnection:
    """Switches screen readers on for this private session, which makes the window publish its controls."""
    launcher = dbus.SessionBus().get_object("org.a11y.Bus", "/org/a11y/bus")
    for switch in ("IsEnabled", "ScreenReaderEnabled"):
        launcher.Set("org.a11y.Status", switch, dbus.Boolean(True, variant_level=1), dbus_interface=PROPERTIES)
    return dbus.bus.BusConnection(launcher.GetAddress(dbus_interface="org.a11y.Bus"))


@dataclass
class Control:
    address: Address
    name: str


class Window:
    def __init__(self, bus: dbus.bus.BusConnection, window_id: str) -> None:
        self.bus, self.id = bus, window_id

    def ask(self, address: Address, interface: str, method: str, signature: str = "", *arguments: object) -> Any:
        return self.bus.call_blocking(*address, interface, method, signature, arguments)

    def controls(self, address: Address = ("org.a11y.atspi.Registry", ROOT)) -> Iterator[Control]:
        """Every control, in the order of Tab."""
        # A control can vanish between two questions.
        with contextlib.suppress(dbus.DBusException):
            for child in self.ask(address, ACCESSIBLE, "GetChildren"):
                yield Control(child, str(self.ask(child, PROPERTIES, "Get", "ss", ACCESSIBLE, "Name")))
                yield from self.controls(child)

    def until(self, what: str, look: Callable[[], Found | None]) -> Found:
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            if found := look():
                return found
            time.sleep(0.1)
        raise TimeoutError(f"Waited in vain until {what}. The window has: {self.names()}")

    def names(self) -> list[str]:
        return [it.name for it in self.controls() if it.name]

    def wait_for(self, what: str, fits: Callable[[Control], bool]) -> Control:
        return self.until(f"{what!r} is there", lambda: next(filter(fits, self.controls()), None))

    def find(self, name: str) -> Control:
        """A control, and not the label beside it. A * in the name stands for any text."""
        return self.wait_for(
            name, lambda it: fnmatchcase(it.name, name) and self.ask(it.address, ACCESSIBLE, "GetRole") != LABEL
        )

    def see(self, *texts: str) -> None:
        for text in texts:
            self.wait_for(text, lambda it: text in it.name)

    def press(self, *names: str) -> None:
        for name in names:
            self.ask(self.find(name).address, "org.a11y.atspi.Action", "DoAction", "i", 0)
            time.sleep(0.3)

    def focus(self, name: str) -> None:
        address = self.find(name).address
        self.ask(address, COMPONENT, "GrabFocus")
        self.until(f"{name!r} has the focus", lambda: self.ask(address, ACCESSIBLE, "GetState")[0] >> FOCUSED & 1)

    def keys(self, *keys: str) -> None:
        run("xdotool", "key", "--delay", 200, *keys, "sleep", 0.15)

    def type(self, text: str) -> None:
        r"""A \t in the text is Tab, and \r is Enter."""
        run("xdotool", "type", "--delay", 50, "--", text)
        time.sleep(0.15)

    def fill(self, name: str, text: str) -> None:
        self.focus(name)
        self.keys("ctrl+a")
        self.type(text)

    def go(self, name: str) -> None:
        """Opens an action, a rule or a view, or runs a command."""
        self.keys("ctrl+k")
        self.type(name)
        self.keys("Return")

    def settle(self) -> None:
        """Waits for the checks in the background, and clears any message away."""
        time.sleep(0.6)
        self.until("the checks end", lambda: not any(it.startswith(("Checking", "Proving")) for it in self.names()))
        if "Dismiss" in self.names():
            self.press("Dismiss")
        time.sleep(0.3)

    def capture(self, file: str | Path) -> None:
        run("import", "-silent", "-window", self.id, "-strip", file)


@contextlib.contextmanager
def opened(
    bus: dbus.bus.BusConnection,
    binary: Path,
    is_dark: bool = False,
    size: tuple[int, int] = (1280, 800),
    environment: dict[str, str] | None = None,
    folder: str | None = None,
) -> Iterator[Window]:
    """A window that has nothing of the user's own."""
    with tempfile.TemporaryDirectory() as data:
        Path(data, "preferences.json").write_text(json.dumps({"is_dark": is_dark}))
        own = {"GATEWRIGHT_DATA_DIR": data, "HF_HUB_CACHE": f"{data}/hub", **(environment or {})}
        process = subprocess.Popen([binary, folder] if folder else [binary], env=os.environ | own)
        try:
            search = ("timeout", PATIENCE, "xdotool", "search", "--sync", "--onlyvisible", "--pid", process.pid)
            window = Window(bus, run(*search).split()[0])
            run("xdotool", "windowmove", window.id, 0, 0, "windowsize", window.id, *size)
            # Beside the window, the pointer raises no tooltip.
            run("xdotool", "mousemove", size[0] + 20, 0, "windowfocus", "--sync", window.id)
            window.wait_for("control", lambda it: it.name.startswith(("Search", "Open")))
            yield window
        finally:
            process.terminate()
            process.wait()
