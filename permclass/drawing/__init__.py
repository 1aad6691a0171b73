"""Pictures as SVG and TikZ."""

from permclass.drawing.picture import Drawable, Picture, gallery

__all__ = ["Drawable", "Picture", "gallery"]
