"""The spatial Prisoner's Dilemma: Rats and Lemmings."""

from gridkin.models.dilemma.model import Dilemma as MODEL

__all__ = ["MODEL"]
