"""Numbers to text, display widths and collation, on plain Python values. `None` stands for NA."""
