"""Reading and writing delimited text.

`read_table.py` holds R's functions. For `read.csv` and its kin, `layout.py` finds the table in a file as people
save it, `numbers.py` reads numbers as they write them, and `doubts.py` says what stays ambiguous.
"""
