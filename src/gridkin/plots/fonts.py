"""Fonts for any text in a figure. matplotlib's own font has no Chinese, Japanese or Korean, among other scripts."""

from contextlib import suppress

from matplotlib import font_manager

_DEFAULT = "DejaVu Sans"


def _characters_of(font: str) -> set[str]:
    return set(map(chr, font_manager.get_font(font).get_charmap()))


def fonts_for(text: str) -> tuple[list[str], str]:
    """The families that draw it, in the order to try them, and the characters that no installed font has."""
    families = [_DEFAULT]
    missing = {character for character in set(text) if not character.isascii() and character.isprintable()}
    missing -= _characters_of(font_manager.findfont(_DEFAULT)) if missing else set()
    # The system is asked, because matplotlib's own list lacks fonts that were installed after its first use.
    for path in sorted(font_manager.findSystemFonts()) if missing else ():
        with suppress(OSError, RuntimeError, ValueError):  # a damaged font, or one of bitmaps
            # macOS has a font whose every character is a box.
            if "LastResort" not in path and (found := missing & _characters_of(path)):
                font_manager.fontManager.addfont(path)
                families.append(font_manager.get_font(path).family_name)
                missing -= found
        if not missing:
            break
    return list(dict.fromkeys(families)), "".join(sorted(missing, key=text.index))


def font_file_for(text: str) -> str:
    """The one font to draw it in: the last that `fonts_for` needs, which has the rarest characters."""
    return font_manager.findfont(font_manager.FontProperties(family=[fonts_for(text)[0][-1]]))
