"""Documents in, transcripts out; comparison and reports."""
