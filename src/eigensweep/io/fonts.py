"""The machine's fonts, for users' text in scripts that the house style lacks."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from matplotlib import font_manager


def fonts_for(texts: Iterable[str], families: Sequence[str]) -> tuple[list[str], str]:
    """The font families to add to these for the texts, and the characters that no font has."""
    wanted = {c for c in set().union(*texts) if not c.isascii() and c.isprintable()}
    for family in families if wanted else ():
        wanted -= _held(font_manager.findfont(font_manager.FontProperties(family=[family])), wanted)
    if not wanted:
        return [], ""
    # matplotlib's own list dates from its first run, and misses any font installed since.
    manager = font_manager.fontManager
    for file in sorted(set(font_manager.findSystemFonts()) - {f.fname for f in manager.ttflist}):
        with suppress(OSError, RuntimeError):  # such as a font of bitmaps
            manager.addfont(file)
    # Last Resort has a box for every character.
    files = {f.name: f.fname for f in manager.ttflist if "Last Resort" not in f.name}
    held = {name: _held(file, wanted) for name, file in files.items()}
    # Of equals, TrueType goes first, since it embeds best in a PDF.
    names = sorted(files, key=lambda name: (not files[name].endswith(".ttf"), name))
    added = []
    while held[best := max(names, key=lambda name: len(held[name] & wanted))] & wanted:
        added.append(best)
        wanted -= held[best]
    return added, "".join(sorted(wanted))


def _held(file: str, characters: set[str]) -> set[str]:
    font = font_manager.get_font(file)
    return {character for character in characters if font.get_char_index(ord(character))}
