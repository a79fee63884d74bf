"""A board to paint and run. Its form is drawn by the script too, so that every change takes one way to the board."""

from parts import mount

mount("lab")
