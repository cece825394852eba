"""The `grundy` command."""

import signal
import sys

from . import _native


def main() -> None:
    """Runs the command line and exits with its code."""
    # The command handles Ctrl-C itself; Python's handler would add a traceback.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(["grundy", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
