"""Computes each term's frequency and complexity from a corpus, and writes those figures alone.

    python -m scripts.term_figures articles.jsonl.gz data/terms.json

`snowlab corpus FILE` does the same for a user, and keeps the articles as the reference.
"""

import argparse
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from core.datasets.terms.corpus import build
from core.datasets.terms.table import SHIPPED
from core.errors import SnowlabError

WIKISPEEDIA = "Wikispeedia: Wikipedia articles of 2007 (West and Leskovec 2012; West, Pineau and Precup 2009)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="WikiText, or JSON Lines of titles and texts; plain or gzipped")
    parser.add_argument("out", type=Path)
    parser.add_argument("--source", help="the credit that goes with the figures")
    given = parser.parse_args()
    source = given.source or (WIKISPEEDIA if given.out.resolve() == SHIPPED.resolve() else given.corpus.name)
    try:
        with TemporaryDirectory() as scratch:
            figures = build(given.corpus, Path(scratch), source)
            shutil.copyfile(Path(scratch, SHIPPED.name), given.out)
    except (SnowlabError, OSError) as error:
        sys.exit(str(error))
    print(f"{len(figures):,} terms in {given.out}")


if __name__ == "__main__":
    main()
