"""R's `ggplot2` package."""
