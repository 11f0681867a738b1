"""R's `magrittr` package."""
