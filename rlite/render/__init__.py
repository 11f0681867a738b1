"""Display lists, and their drawing by matplotlib, which is imported only when a picture is wanted."""

from rlite.render.output import Drawable, save_pages
from rlite.render.page import Page

__all__ = ["Drawable", "Page", "save_pages"]
