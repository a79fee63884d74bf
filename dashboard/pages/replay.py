"""One stored run, or two side by side. The script reads from the address which they are, and how they are shown."""

from parts import mount

mount("replay")
