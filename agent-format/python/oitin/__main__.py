"""The `oitin` command."""

import signal
import sys

from . import _native


def main() -> None:
    # Python's own handler would only act on Ctrl-C once the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.command(["oitin", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
