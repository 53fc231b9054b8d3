"""`fingerspell console`: serve the teacher's web console."""

import argparse
import contextlib
import getpass
import sys
import threading
import time

from appliance.commands.terminal import show
from appliance.console import address, password
from appliance.errors import FingerspellError
from appliance.station.heap import share_one_heap
from appliance.station.home import Home
from appliance.teacher.receipt import Receipt
from appliance.translation import _

LOCAL_PORT = 8322
FIRST_SHOWING_SECONDS = 20  # after a boot, for the station and its network to come up


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _("By default only this user of this computer can open it.")
    add = parser.add_mutually_exclusive_group().add_argument
    add(
        "--network",
        nargs="?",
        const="0.0.0.0",
        metavar=_("ADDRESS"),
        help=_("serve it to the network, with TLS and the password"),
    )
    add(
        "--set-password", action="store_true", help=_("set the password, from the keyboard or standard input")
    )
    add("--has-password", action="store_true", help=_("end with status 0 if a password is set"))
    add(
        "--show-address",
        action="store_true",
        help=_("show its address on the station's screen, as a QR code"),
    )
    parser.add_argument(
        "--port",
        type=_port,
        metavar="N",
        help=_("default: {local}, or {network} on the network", local=LOCAL_PORT, network=address.PORT),
    )


def run(args: argparse.Namespace) -> int:
    home = Home.find()
    if args.has_password:
        return 0 if password.stored_password(home) else 1
    if args.set_password:
        is_new = password.set_password(home, _typed_password())
        show(Receipt([_("The password is set.") if is_new else _("That is already the password.")]))
    elif args.show_address:
        from appliance.teacher.station import show_address

        show(show_address(home, address.network_address(args.port or address.PORT)))
    else:
        _serve(args, home)
    return 0


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError(_("a whole number from {least} to {most}", least=0, most=65535))
    return int(text)


def _typed_password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.buffer.readline(4096).decode("utf-8-sig", "replace").rstrip("\r\n")
    typed = getpass.getpass(_("New password for the console: "))
    if typed != getpass.getpass(_("Once more: ")):
        raise FingerspellError(_("the two passwords differ; nothing was changed"))
    return typed


def _serve(args: argparse.Namespace, home: Home) -> None:
    try:
        from appliance.console import certificate, server
    except ModuleNotFoundError as error:
        message = _("the console needs {module}; run: sudo deploy/install.sh --console", module=error.name)
        raise FingerspellError(message) from error
    share_one_heap()
    if not args.network:
        server.serve_here(home, LOCAL_PORT if args.port is None else args.port, _announce_here)
        return
    if not password.stored_password(home):
        raise FingerspellError(
            _("on a network the console needs a password; run: fingerspell console --set-password")
        )

    def announce(port: int) -> None:
        everywhere = args.network == "0.0.0.0"
        where = address.network_address(port) if everywhere else f"https://{args.network}:{port}/"
        print(_("The console is at {address}", address=where))
        print(
            _("Its certificate's SHA-256 is {fingerprint}", fingerprint=certificate.fingerprint(home)),
            flush=True,
        )
        if everywhere and not password.has_been_visited(home):
            threading.Thread(target=_show_once, args=(home, port), daemon=True).start()

    server.serve_network(home, args.network, address.PORT if args.port is None else args.port, announce)


def _announce_here(port: int, key: str) -> None:
    """The key is printed, and never given to a browser's command line, which other users can see."""
    print(_("The console is at {address}", address=f"http://127.0.0.1:{port}/?key={key}"), flush=True)


def _show_once(home: Home, port: int) -> None:
    """Until someone has signed in, nobody with only a phone knows where the console is."""
    from appliance.teacher.station import show_address

    time.sleep(FIRST_SHOWING_SECONDS)
    with contextlib.suppress(FingerspellError, OSError):
        show_address(home, address.network_address(port))
