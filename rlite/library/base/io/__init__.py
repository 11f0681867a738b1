"""Files, URLs and connections, and the functions that read and write through them."""
