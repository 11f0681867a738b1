"""Vectors, matrices and lists to lines. S3 dispatch arrives as a callback."""

from rlite.printing.cells import PrintStyle, format_cells
from rlite.printing.matrices import matrix_lines, table_lines
from rlite.printing.printer import Printer
from rlite.printing.vectors import named_lines, vector_lines

__all__ = ["PrintStyle", "Printer", "format_cells", "matrix_lines", "named_lines", "table_lines", "vector_lines"]
