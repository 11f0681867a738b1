# These scripts are timed by hand, and have no transcripts.
collect_ignore = ["scripts"]
