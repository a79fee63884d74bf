"""Life with natural selection. With no active gene, it is Conway's Life."""

from gridkin.models.life.model import Life as MODEL

__all__ = ["MODEL"]
