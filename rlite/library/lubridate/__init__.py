"""R's `lubridate` package."""
