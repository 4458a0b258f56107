"""The browser workbench and its JSON API. See docs/workbench.md."""

from zeroc.server.launch import serve

__all__ = ["serve"]
