"""`snowlab`, where a replay stays on its last frame for as long as a file exists: `python -m … FILE serve`."""

import sys
from pathlib import Path

from core.cli.main import main
from core.engine.live import Live

from .servers import until

if __name__ == "__main__":
    hold, start = Path(sys.argv.pop(1)), Live.start
    Live.start = lambda live, work: start(live, lambda: (work(), until(lambda: not hold.exists(), 300)))
    sys.exit(main())
