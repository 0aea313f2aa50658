"""Tables as people save them. Libraries split the text; the code here says which row names the columns.

rows.py       a row of cells, an error at a cell, and the options of a reader
files.py      opens a file or standard input, and hands it to its reader
delimited.py  CSV and its kin, through `csv`
lines.py      the lines of a text, one by one or a block at a time
bulk.py       such a block of plain rows, through Arrow
workbooks.py  .xlsx, through openpyxl
markup.py     Markdown and LaTeX tables, through markdown-it and pylatexenc
sheets.py     rows in, a header and a body out
headers.py    the titles and the header at the top of a table
frames.py     a DataFrame, a Series or a dict as such a sheet
arrays.py     .npy and .npz
lists.py      a list of numbers
names.py      how names match, and which of them give a unit
summaries.py  rows such as `mean` and `total`
printed.py    the number in a cell
writing.py    CSV whose text stays text
"""
